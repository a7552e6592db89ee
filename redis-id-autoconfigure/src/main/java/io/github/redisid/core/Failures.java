package io.github.redisid.core;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdExhaustedException;
import io.github.redisid.RedisIdTimeoutException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.springframework.core.NestedExceptionUtils;

/** Builds the exceptions that callers see. */
final class Failures {

    private Failures() {}

    /** Explains a failed command. A {@link RedisIdTimeoutException} marks one that is worth sending again. */
    static RedisIdException ofCommand(Throwable wrapped, String key) {
        Throwable failure = unwrap(wrapped);
        if (failure instanceof RedisIdException explained) {
            return explained;
        }
        Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
        String reason = root.getMessage() == null ? root.toString() : root.getMessage();
        if (RedisError.of(failure) != RedisError.REFUSED) {
            return new RedisIdTimeoutException("Redis is not available: " + reason, failure);
        }
        return new RedisIdException(
                Text.format("Redis refused a command on %s (%s). %s", key, reason, remedy(reason)), failure);
    }

    private static String remedy(String reason) {
        if (reason.contains("WRONGTYPE")) {
            return "That key holds something other than a hash. Rename it, or set another redis-id.key-prefix.";
        }
        if (reason.contains("OOM ")) {
            return "Free some memory in Redis or raise its maxmemory.";
        }
        if (reason.contains("NOPERM") || reason.contains("The user executing the script")) {
            return "Give the Redis user the permissions that the redis-id manual lists.";
        }
        return "Check the Redis server and the spring.data.redis settings.";
    }

    static Throwable unwrap(Throwable failure) {
        boolean wrapped = failure instanceof CompletionException || failure instanceof ExecutionException;
        return wrapped && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Many callers may share one failure, which arose on another thread. Each gets a copy with its own stack. */
    static RuntimeException forThisCaller(Throwable wrapped) {
        Throwable failure = unwrap(wrapped);
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof RedisIdTimeoutException) {
            return new RedisIdTimeoutException(message, failure.getCause());
        }
        if (failure instanceof RedisIdExhaustedException) {
            return new RedisIdExhaustedException(message);
        }
        if (failure instanceof IllegalArgumentException) {
            return new IllegalArgumentException(message);
        }
        return new RedisIdException(message, failure instanceof RedisIdException ? failure.getCause() : failure);
    }

    static RedisIdException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new RedisIdException("Interrupted while waiting for Redis.", cause);
    }
}
