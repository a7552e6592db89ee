package io.github.redisid;

import org.jspecify.annotations.Nullable;

/** A call failed and issued no ID. */
public class RedisIdException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public RedisIdException(String message) {
        super(message);
    }

    public RedisIdException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
