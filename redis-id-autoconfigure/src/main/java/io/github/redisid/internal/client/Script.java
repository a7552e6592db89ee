package io.github.redisid.internal.client;

import org.springframework.data.redis.core.script.RedisScript;

/**
 * A Lua script and the hash by which Redis caches it.
 *
 * @param returnsNumber whether it returns one integer in place of an array. Callers get it as a list of one
 */
public record Script(String text, String sha, boolean returnsNumber) {

    public static Script of(String text) {
        return of(text, false);
    }

    public static Script of(String text, boolean returnsNumber) {
        return new Script(text, RedisScript.of(text).getSha1(), returnsNumber);
    }
}
