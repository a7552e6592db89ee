package io.github.redisid.benchmarks;

import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Contenders that do only the part of a strict call that cannot be left out, and so show what bounds it. */
final class Limits {

    private Limits() {}

    /** The three commands that notice a loss and take a number, straight on Lettuce. It compares nothing and prints no ID. */
    static Supplier<Long> checks(LettuceConnectionFactory factory) {
        var redis = ((RedisClient) factory.getRequiredNativeClient()).connect().sync();
        String sha = redis.scriptLoad("""
                redis.call('INFO', 'replication')
                redis.call('HMGET', KEYS[1], 'counter', 'floor', 'run', 'stamp', 'held')
                return redis.call('HINCRBY', KEYS[1], 'counter', '1')
                """);
        return () -> redis.evalsha(sha, ScriptOutputType.INTEGER, "checks");
    }

    /** Callers that park until one thread wakes them, with no Redis at all. */
    static Supplier<Integer> parking() {
        Executor waker = Executors.newSingleThreadExecutor();
        return () -> CompletableFuture.supplyAsync(() -> 1, waker).join();
    }
}
