package io.github.redisid.benchmarks;

import io.github.redisid.local.LocalRedis;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/** The servers that {@link Benchmarks} has started. Forked JVMs learn of them through system properties, and know no other. */
final class Server {

    static final String PORT = "benchmarks.port";
    static final String RELAY_PORT = "benchmarks.relay-port";
    static final String FOLDER = "benchmarks.folder";

    static final String DATABASE = "benchmarks.database";

    private Server() {}

    /** What a forked JVM needs to find the servers. */
    static List<String> asArguments() {
        return Stream.of(PORT, FOLDER, DATABASE)
                .map(key -> "-D" + key + "=" + System.getProperty(key))
                .toList();
    }

    static String databaseUrl() {
        return System.getProperty(DATABASE);
    }

    static int port() {
        return Objects.requireNonNull(Integer.getInteger(PORT), "Run the class Benchmarks, which starts a Redis");
    }

    static int portForClients() {
        return Integer.getInteger(RELAY_PORT, port());
    }

    static Path folder() {
        return Path.of(System.getProperty(FOLDER));
    }

    static <T> T ask(Function<Jedis, T> question) {
        try (Jedis redis = new Jedis(LocalRedis.HOST, port(), 60_000)) {
            return question.apply(redis);
        }
    }

    static void empty() {
        ask(Jedis::flushAll);
    }

    static long pid() {
        return (long) info("server", "process_id:");
    }

    static double usedMemory() {
        return info("memory", "used_memory:");
    }

    static long scripts() {
        return (long) info("commandstats", "cmdstat_evalsha:calls=");
    }

    static double cpuSeconds() {
        return info("cpu", "used_cpu_sys:") + info("cpu", "used_cpu_user:");
    }

    private static double info(String section, String label) {
        Matcher value = Pattern.compile(label + "([\\d.]+)").matcher(ask(redis -> redis.info(section)));
        return value.find() ? Double.parseDouble(value.group(1)) : 0;
    }

    /** Redis's own time for each script since its statistics were reset. */
    static double microsPerScript() {
        return info("commandstats", "cmdstat_evalsha:calls=\\d+,usec=\\d+,usec_per_call=");
    }
}
