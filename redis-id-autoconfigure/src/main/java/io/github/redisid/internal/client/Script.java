package io.github.redisid.internal.client;

import org.springframework.data.redis.core.script.RedisScript;

/** A Lua script and the hash by which Redis caches it. */
public record Script(String text, String sha) {

    public static Script of(String text) {
        return new Script(text, RedisScript.of(text).getSha1());
    }
}
