package io.github.redisid.local;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;
import redis.embedded.core.ExecutableProvider;

/** Finds {@code redis-server}: the one on PATH, else the one in the embedded-redis artifact. */
final class RedisBinary {

    static final String PATH = find();

    private RedisBinary() {}

    private static String find() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> new File(folder, "redis-server"))
                .filter(File::canExecute)
                .findFirst()
                .orElseGet(RedisBinary::unpack)
                .getAbsolutePath();
    }

    private static File unpack() {
        try {
            return ExecutableProvider.newJarResourceProvider().get();
        } catch (IOException e) {
            throw new UncheckedIOException("Could not unpack redis-server. Install Redis and put it on PATH.", e);
        }
    }
}
