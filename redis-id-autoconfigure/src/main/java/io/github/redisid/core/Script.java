package io.github.redisid.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.script.RedisScript;

/** A Lua script and the hash by which Redis caches it. */
record Script(String text, String sha) {

    /** Joins the named files, which lie beside this class. */
    static Script load(String... files) {
        String text = Stream.of(files).map(Script::read).collect(Collectors.joining());
        return new Script(text, RedisScript.of(text).getSha1());
    }

    private static String read(String file) {
        try {
            return new ClassPathResource(file, Script.class).getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
