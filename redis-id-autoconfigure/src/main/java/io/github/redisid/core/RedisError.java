package io.github.redisid.core;

import java.util.regex.Pattern;

/** What a failed command means for us. Clients wrap errors differently, but all keep Redis's error code. */
enum RedisError {
    /** Redis no longer caches the script. */
    NO_SCRIPT("NOSCRIPT"),
    /** The same server will soon answer. */
    NOT_READY("LOADING|BUSY|TRYAGAIN|CLUSTERDOWN"),
    /** No answer, or one from a server that is no longer the primary. */
    BROKEN("READONLY|MASTERDOWN|MOVED|ASK"),
    /** Trying again will not help. */
    REFUSED("ERR|OOM|MISCONF|NOREPLICAS|NOPERM|NOAUTH|WRONGPASS|WRONGTYPE");

    private final Pattern code;

    RedisError(String codes) {
        // Redis 6 puts the code of an error inside a script after "ERR Error running script ...: ".
        this.code = Pattern.compile("(?:^|: +-)(?:" + codes + ") ");
    }

    static RedisError of(Throwable failure) {
        for (RedisError error : values()) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (cause.getMessage() != null
                        && error.code.matcher(cause.getMessage()).find()) {
                    return error;
                }
            }
        }
        return BROKEN;
    }
}
