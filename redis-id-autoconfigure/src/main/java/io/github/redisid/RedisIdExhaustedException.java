package io.github.redisid;

/** The table has too few numbers left today. It starts again at midnight. */
public final class RedisIdExhaustedException extends RedisIdException {

    private static final long serialVersionUID = 1L;

    public RedisIdExhaustedException(String message) {
        super(message);
    }
}
