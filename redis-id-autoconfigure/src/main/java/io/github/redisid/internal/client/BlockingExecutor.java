package io.github.redisid.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisid.internal.support.Threads;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisScriptingCommands;
import org.springframework.data.redis.connection.ReturnType;

/** Any connection factory, such as Jedis's or Redisson's. A few threads do the waiting, for a pool too. */
final class BlockingExecutor implements ScriptExecutor {

    /** Half of a default Jedis pool, so that we never take all of it. */
    private static final int THREADS = 4;

    private final RedisConnectionFactory factory;
    private final ThreadPoolExecutor threads = Threads.pool("redis", THREADS);
    private final Set<ScriptCall> unanswered = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Throwable lateFailure;

    BlockingExecutor(RedisConnectionFactory factory) {
        this.factory = factory;
    }

    @Override
    public void send(ScriptCall call) {
        Runnable task = () -> call.attempt(() -> run(call));
        unanswered.add(call);
        threads.execute(task);
        call.whenComplete((reply, failure) -> {
            unanswered.remove(call);
            if (failure != null) {
                // Keeps the queue short while every thread is stuck.
                threads.remove(task);
            }
        });
    }

    private void run(ScriptCall call) {
        List<Object> reply;
        try (RedisConnection connection = factory.getConnection()) {
            if (call.isDone()) {
                return;
            }
            RedisScriptingCommands redis = connection.scriptingCommands();
            reply = call.script.returnsNumber()
                    ? Collections.singletonList(eval(redis, call, ReturnType.INTEGER))
                    : eval(redis, call, ReturnType.MULTI);
        } catch (RuntimeException e) {
            lateFailure = call.isDone() && RedisError.of(e) == RedisError.BROKEN ? e : null;
            throw e;
        }
        lateFailure = null;
        call.complete(reply);
    }

    @Override
    public @Nullable Throwable lateFailure() {
        return lateFailure;
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // As in the methods that it calls.
    private static <T> @Nullable T eval(RedisScriptingCommands redis, ScriptCall call, ReturnType type) {
        byte[][] keyAndArguments = new byte[1 + call.arguments.length][];
        keyAndArguments[0] = call.key;
        System.arraycopy(call.arguments, 0, keyAndArguments, 1, call.arguments.length);
        try {
            return redis.evalSha(call.script.sha(), type, 1, keyAndArguments);
        } catch (RuntimeException e) {
            if (RedisError.of(e) != RedisError.NO_SCRIPT) {
                throw e;
            }
            return redis.eval(call.script.text().getBytes(UTF_8), type, 1, keyAndArguments);
        }
    }

    /** Connections are borrowed for one call at a time. */
    @Override
    public void disconnect() {
        unanswered.forEach(call -> call.completeExceptionally(new IOException("The connection was closed")));
    }
}
