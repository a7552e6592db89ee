package io.github.redisid.internal.jdbc;

import io.github.redisid.RedisIdException;
import org.jspecify.annotations.Nullable;

/** Trying again will not help. The problem and its fix are kept apart for the start-up report. */
public final class UnusableDatabaseException extends RedisIdException {

    private static final long serialVersionUID = 1L;

    public final String problem;
    public final String fix;

    UnusableDatabaseException(String problem, String fix, @Nullable Throwable cause) {
        super(problem + " " + fix, cause);
        this.problem = problem;
        this.fix = fix;
    }
}
