package io.github.redisid.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.RedisIdTimeoutException;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Two instances under steady load for ten minutes, with a fault every 30 seconds. Run it with {@code -Dsoak}. */
@EnabledIfSystemProperty(named = "soak", matches = ".*")
class SoakTest extends OnOneRedis {

    private static final int FAULTS = 20;
    private static final int THREADS = 4;
    private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(30);

    private volatile boolean finished;

    private record Footprint(long heapMegabytes, int threads, long connections) {}

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void nothingRepeatsAndNothingGrows() throws IOException {
        List<Instance> fleet = Stream.generate(
                        () -> setup().timeout(Duration.ofSeconds(2)).running())
                .limit(2)
                .toList();

        lab.closeLater(() -> finished = true);
        // IDs go to files, so that they do not count as heap.
        List<Path> files = Stream.generate(() -> lab.folder().resolve("ids"))
                .limit(THREADS)
                .toList();
        var load = CompletableFuture.runAsync(() ->
                lab.inParallel(THREADS, i -> drawInto(files.get(i), fleet.get(i % 2))));

        List<Footprint> footprints = new ArrayList<>();
        for (int fault = 0; fault < FAULTS; fault++) {
            pause(BETWEEN_FAULTS.dividedBy(2));
            redis.call("SAVE");
            pause(BETWEEN_FAULTS.dividedBy(2));
            footprints.add(footprint());
            strike(fault % 5);
        }
        pause(Duration.ofSeconds(5));
        finished = true;
        load.join();

        System.out.println("Soak: " + footprints);
        for (Variant variant : Variant.values()) {
            long[] numbers = numbersIn(files, variant);
            System.out.println("Soak: " + variant + " issued " + numbers.length);
            assertThat(numbers.length).isGreaterThan(100_000);
            assertThat(IntStream.range(1, numbers.length)
                            .filter(i -> numbers[i] == numbers[i - 1])
                            .count())
                    .as("repeats of %s", variant)
                    .isZero();
        }
        Footprint warm = footprints.get(5);
        assertThat(footprints.subList(5, FAULTS)).allSatisfy(later -> {
            assertThat(later.heapMegabytes).isLessThanOrEqualTo(warm.heapMegabytes + 5);
            assertThat(later.threads).isLessThanOrEqualTo(warm.threads + 4);
            assertThat(later.connections).isEqualTo(2);
        });
        assertThat(logs.errors()).isEmpty();
    }

    private void strike(int fault) {
        switch (fault) {
            case 0 -> redis.restart();
            case 1 -> redis.call("FLUSHALL");
            case 2 -> DataLossTest.Loss.DELETE_HASHES.strike(redis);
            case 3 -> redis.dropConnections();
            default -> {
                redis.freeze();
                pause(Duration.ofSeconds(5));
                redis.thaw();
            }
        }
    }

    private Footprint footprint() {
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        return new Footprint(heap >> 20, ManagementFactory.getThreadMXBean().getThreadCount(), redis.clients());
    }

    /** Each round is one ID of every variant. */
    private Path drawInto(Path file, Instance instance) {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            while (!finished) {
                try {
                    for (long id : Stream.of(Variant.values())
                            .mapToLong(instance::next)
                            .toArray()) {
                        out.writeLong(id);
                    }
                } catch (RedisIdTimeoutException e) {
                    // Expected while Redis is frozen.
                }
                pause(Duration.ofMillis(1));
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long[] numbersIn(List<Path> files, Variant variant) throws IOException {
        List<Variant> round = List.of(Variant.values());
        LongStream.Builder numbers = LongStream.builder();
        for (Path file : files) {
            LongBuffer ids = ByteBuffer.wrap(Files.readAllBytes(file)).asLongBuffer();
            for (int i = round.indexOf(variant); i < ids.limit(); i += round.size()) {
                numbers.add(variant.number(ids.get(i)));
            }
        }
        return numbers.build().sorted().toArray();
    }

    /** Sets the pace of the load and the faults; nothing is awaited this way. */
    private static void pause(Duration length) {
        long end = System.nanoTime() + length.toNanos();
        for (long left = length.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
