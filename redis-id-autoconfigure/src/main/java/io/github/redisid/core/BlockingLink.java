package io.github.redisid.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
    private final Set<List<Object>> cached = ConcurrentHashMap.newKeySet();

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
                endSession();
            }
            throw e;
        }
        command.complete(reply);
    }

    private List<Object> eval(RedisScriptingCommands redis, Command command) {
        byte[][] keyAndArguments = new byte[1 + command.arguments.length][];
        keyAndArguments[0] = command.key;
        System.arraycopy(command.arguments, 0, keyAndArguments, 1, command.arguments.length);
        // By key, because each node of a Cluster has a cache of its own.
        List<Object> scriptOnKey = List.of(command.script.sha(), ByteBuffer.wrap(command.key));
        List<Object> reply;
        try {
            reply = redis.evalSha(command.script.sha(), ReturnType.MULTI, 1, keyAndArguments);
        } catch (RuntimeException e) {
            if (RedisError.of(e) != RedisError.NO_SCRIPT) {
                throw e;
            }
            if (cached.contains(scriptOnKey)) {
                endSession();
            }
            reply = redis.eval(command.script.text().getBytes(UTF_8), ReturnType.MULTI, 1, keyAndArguments);
        }
        cached.add(scriptOnKey);
        return Objects.requireNonNull(reply);
    }

    /** Forgets what was cached, so that one restart ends one session. */
    private void endSession() {
        cached.clear();
        session.incrementAndGet();
    }

    /** These clients can reconnect in silence, so a script that Redis has forgotten counts as a break too. */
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
