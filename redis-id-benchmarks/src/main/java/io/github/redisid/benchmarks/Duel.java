package io.github.redisid.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.RedisIdGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/**
 * Runs contenders that wait for a server in turns, in one JVM, so that a slow spell of the machine hits all alike. The
 * arguments are the contenders, the thread counts and the cores, each joined by commas. It prints the median rates for each count.
 */
public final class Duel {

    static final String RESULT = "result ";

    private static final int WARM_UP_MILLIS = 750;
    private static final int TURN_MILLIS = 400;
    private static final int TURNS = 5;

    private Duel() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> names = List.of(arguments[0].split(",", -1));
        int[] threadCounts = Stream.of(arguments[1].split(",", -1))
                .mapToInt(Integer::parseInt)
                .toArray();
        try (var context = App.startWithStarter(App.TABLES);
                RowCounter row = new RowCounter()) {
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            Map<String, Supplier<?>> contenders = new LinkedHashMap<>();
            for (String name : names) {
                contenders.put(
                        name,
                        switch (name) {
                            case "recipe" -> Peers.plainRecipe(context.getBean(StringRedisTemplate.class));
                            case "redisson" -> Peers.redissonAtomicLong();
                            case "script" -> Peers.bareScript(context.getBean(LettuceConnectionFactory.class));
                            case "row" -> row.open();
                            default -> () -> ids.nextId(name);
                        });
            }
            for (int threads : new int[] {16, 1, 64, 1}) {
                for (Supplier<?> contender : contenders.values()) {
                    rate(contender, threads, WARM_UP_MILLIS);
                }
            }
            // Only now, so that the compiler has had both cores.
            Machine.pin(arguments[2], ProcessHandle.current().pid());
            for (int threads : threadCounts) {
                System.out.println(RESULT + threads + " " + medians(List.copyOf(contenders.values()), threads));
            }
        }
        // Redisson's threads would keep the JVM alive.
        System.exit(0);
    }

    private static String medians(List<Supplier<?>> contenders, int threads) throws InterruptedException {
        double[][] rates = new double[contenders.size()][TURNS];
        for (int turn = 0; turn < TURNS; turn++) {
            for (int i = 0; i < rates.length; i++) {
                rates[i][turn] = rate(contenders.get(i), threads, TURN_MILLIS);
            }
        }
        return Stream.of(rates)
                .map(turns -> Page.format("%.0f", Arrays.stream(turns).sorted().toArray()[TURNS / 2]))
                .collect(Collectors.joining(" "));
    }

    private static double rate(Supplier<?> contender, int threads, int millis) throws InterruptedException {
        AtomicBoolean done = new AtomicBoolean();
        LongAdder calls = new LongAdder();
        List<Thread> running = new ArrayList<>();
        var gate = new Phaser(threads + 1);
        for (int i = 0; i < threads; i++) {
            running.add(new Thread(() -> {
                gate.arriveAndAwaitAdvance();
                while (!done.get()) {
                    calls.add(contender.get() == null ? 0 : 1);
                }
            }));
            running.get(i).start();
        }
        gate.arriveAndAwaitAdvance();
        MILLISECONDS.sleep(millis / 4);
        long before = calls.sum();
        long start = System.nanoTime();
        MILLISECONDS.sleep(millis);
        double rate = (calls.sum() - before) * 1e9 / (System.nanoTime() - start);
        done.set(true);
        for (Thread thread : running) {
            thread.join();
        }
        return rate;
    }
}
