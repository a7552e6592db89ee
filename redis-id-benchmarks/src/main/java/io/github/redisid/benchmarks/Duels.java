package io.github.redisid.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.RedisIdGenerator;
import io.github.redisid.local.Relay;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Strict mode and the ledger beside their peers, on several kinds of machine and network. Needs {@code taskset}. */
final class Duels {

    private static final int QUIET_CALLS = 500;

    /** Parking overshoots, and the relay itself takes time. */
    private static final Duration RELAY_OVERHEAD = Duration.ofNanos(120_000);

    private final Page page;
    private final Chart chart;
    private final long redisPid;

    Duels(Page page, Chart chart, long redisPid) {
        this.page = page;
        this.chart = chart;
        this.redisPid = redisPid;
    }

    void machines() throws IOException, InterruptedException {
        page.table(
                "Strict mode on loopback: our rate, and our ratio to the better of the plain recipe and Redisson's `RAtomicLong`",
                "Cores",
                "1 thread",
                "16 threads",
                "64 threads",
                "256 threads");
        Map<Integer, double[]> free = machine("Both free", "0,1", "0,1");
        free.forEach((threads, rates) -> {
            Map<String, Double> bars = new LinkedHashMap<>(Map.of("redis-id", rates[0]));
            bars.put("plain recipe", rates[1]);
            bars.put("Redisson RAtomicLong", rates[2]);
            chart.add("strict nextId, " + Comparison.threadsText(threads), bars);
        });
        machine("One for the JVM, one for Redis", "0", "1");
        machine("One, shared", "0", "0");
        Process busy = new ProcessBuilder("timeout", "120", "sh", "-c", "while :; do :; done").start();
        try {
            machine("Both, beside a busy process", "0,1", "0,1");
        } finally {
            busy.destroy();
        }
    }

    private Map<Integer, double[]> machine(String title, String jvmCores, String redisCores)
            throws IOException, InterruptedException {
        Duel.pin(redisCores, redisPid);
        Map<Integer, double[]> results = duel(jvmCores, Server.port(), "STRICT,recipe,redisson", "1,16,64,256");
        row(title, results);
        return results;
    }

    void networks() throws IOException, InterruptedException {
        page.table(
                "Strict mode over a network: our rate, and our ratio to the plain recipe",
                "Round trip",
                "1 thread",
                "8 threads",
                "64 threads",
                "256 threads");
        for (long micros : new long[] {200, 1000, 2000}) {
            try (Relay relay =
                    new Relay(Server.port(), Duration.ofNanos(micros * 1000).minus(RELAY_OVERHEAD))) {
                row(micros / 1000.0 + " ms", duel("0,1", relay.port(), "STRICT,recipe", "1,8,64,256"));
            }
        }
    }

    private void row(String title, Map<Integer, double[]> results) {
        Stream<String> cells = results.values().stream().map(rates -> {
            double best = Arrays.stream(rates).skip(1).max().orElseThrow();
            return Page.rate(rates[0]) + ": **" + Page.threeDigits(rates[0] / best) + "x**";
        });
        page.row(Stream.concat(Stream.of(title), cells).toArray(String[]::new));
    }

    void ledger() throws IOException, InterruptedException {
        page.table(
                "The ledger on MariaDB, in strict mode", "Case", "Ledger", "A counter row for each ID", "Our `jump`");
        Map<Integer, double[]> results = duel("0,1", Server.port(), "LEDGER,row,STRICT", "1,64");
        results.forEach((threads, rates) -> page.row(
                "Busy, " + Comparison.threadsText(threads),
                Page.rate(rates[0]),
                Page.rate(rates[1]) + ": **" + Page.threeDigits(rates[0] / rates[1]) + "x**",
                Page.rate(rates[2]) + ": " + Page.format("%.0f%%", 100 * rates[0] / rates[2])));
        quietCalls();
    }

    /** The median of calls that are far enough apart for the counter to count as quiet. */
    private void quietCalls() throws InterruptedException {
        try (var context = App.startWithStarter(App.TABLES);
                RowCounter row = new RowCounter()) {
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            List<Supplier<?>> calls = List.of(() -> ids.nextId("LEDGER"), row.open(), () -> ids.nextId("STRICT"));
            long[][] nanos = new long[calls.size()][QUIET_CALLS];
            for (int round = -QUIET_CALLS; round < QUIET_CALLS; round++) {
                for (int i = 0; i < nanos.length; i++) {
                    MILLISECONDS.sleep(4);
                    long start = System.nanoTime();
                    Objects.requireNonNull(calls.get(i).get());
                    nanos[i][Math.max(round, 0)] = System.nanoTime() - start;
                }
            }
            Stream<String> medians = Stream.of(nanos)
                    .map(times ->
                            Page.time((double) Arrays.stream(times).sorted().toArray()[QUIET_CALLS / 2]));
            page.row(Stream.concat(Stream.of("One call of a quiet counter"), medians)
                    .toArray(String[]::new));
        }
    }

    private static Map<Integer, double[]> duel(String cores, int port, String contenders, String threads)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("timeout", "300"));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(Server.asArguments());
        Collections.addAll(command, "-Xms1g", "-Xmx1g", "-D" + Server.RELAY_PORT + "=" + port);
        Collections.addAll(
                command,
                "-cp",
                System.getProperty("java.class.path"),
                Duel.class.getName(),
                contenders,
                threads,
                cores);
        Process duel = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(duel.getInputStream().readAllBytes(), UTF_8);
        if (duel.waitFor() != 0 || output.contains("Exception")) {
            throw new IllegalStateException("The duel failed:\n" + output);
        }
        Map<Integer, double[]> results = new LinkedHashMap<>();
        output.lines()
                .filter(line -> line.startsWith(Duel.RESULT))
                .map(line -> line.split(" ", -1))
                .forEach(words -> results.put(
                        Integer.valueOf(words[1]),
                        Stream.of(words)
                                .skip(2)
                                .mapToDouble(Double::parseDouble)
                                .toArray()));
        return results;
    }
}
