package io.github.redisid.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisScriptingCommands;
import org.springframework.data.redis.connection.ReturnType;

/** Any other connection factory, such as Jedis's or Redisson's. A few threads do the waiting, for a pool too. */
final class BlockingLink implements Link {

    /** Half of a default Jedis pool, so that we never take all of it. */
    private static final int THREADS = 4;

    private final RedisConnectionFactory factory;
    private final ThreadPoolExecutor threads = Threads.pool("redis", THREADS);
    private final AtomicLong session = new AtomicLong(1);

    BlockingLink(RedisConnectionFactory factory) {
        this.factory = factory;
    }

    @Override
    public void send(Command command) {
        Runnable task = () -> command.attempt(() -> run(command));
        threads.execute(task);
        // Keeps the queue short while every thread is stuck.
        command.whenComplete((reply, failure) -> {
            if (failure != null) {
                threads.remove(task);
            }
        });
    }

    private void run(Command command) {
        List<Object> reply;
        try (RedisConnection connection = factory.getConnection()) {
            if (command.isDone()) {
                return;
            }
            reply = eval(connection.scriptingCommands(), command);
        } catch (RuntimeException e) {
            boolean poolIsEmpty = NestedExceptionUtils.getRootCause(e) instanceof NoSuchElementException;
            if (RedisError.of(e) == RedisError.BROKEN && !poolIsEmpty) {
                session.incrementAndGet();
            }
            throw e;
        }
        command.complete(reply);
    }

    private static List<Object> eval(RedisScriptingCommands redis, Command command) {
        byte[][] keyAndArguments = new byte[1 + command.arguments.length][];
        keyAndArguments[0] = command.key;
        System.arraycopy(command.arguments, 0, keyAndArguments, 1, command.arguments.length);
        try {
            return Objects.requireNonNull(redis.evalSha(command.script.sha(), ReturnType.MULTI, 1, keyAndArguments));
        } catch (RuntimeException e) {
            if (RedisError.of(e) != RedisError.NO_SCRIPT) {
                throw e;
            }
            return Objects.requireNonNull(
                    redis.eval(command.script.text().getBytes(UTF_8), ReturnType.MULTI, 1, keyAndArguments));
        }
    }

    /** Only a failed command shows here; a client that reconnects in silence keeps its session. */
    @Override
    public long session(byte[] key) {
        return session.get();
    }

    /** The client replaces its own connections. */
    @Override
    public void distrust(byte[] key, long distrusted) {}

    /** Connections are borrowed for one command at a time. */
    @Override
    public void disconnect() {}
}
