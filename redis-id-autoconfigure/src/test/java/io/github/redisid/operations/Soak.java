package io.github.redisid.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.support.App;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Server;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two applications under steady load for ten minutes, with a fault every 30 seconds. Maven runs it only by name. */
abstract class Soak {

    private static final int FAULTS = 20;
    private static final int THREADS = 4;
    private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(30);

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    final Server redis = lab.redis();

    private final AtomicLong timeouts = new AtomicLong();
    private volatile boolean finished;

    private record Footprint(long heapMegabytes, int threads, long connections) {}

    abstract App.Host host();

    abstract List<String> tables();

    /** Faults besides those of Redis. */
    List<Runnable> otherFaults() {
        return List.of();
    }

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void nothingRepeatsAndNothingGrows() throws IOException {
        List<App> fleet = List.of(host().start(), host().start());
        List<Runnable> faults = new ArrayList<>(List.of(
                redis::restart,
                () -> redis.call("FLUSHALL"),
                () -> tables().forEach(table -> redis.call("DEL", "DISTRIBUTE_ID:" + table)),
                redis::dropConnections,
                () -> forFiveSeconds(redis::freeze, redis::thaw)));
        faults.addAll(otherFaults());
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
            faults.get(fault % faults.size()).run();
        }
        pause(Duration.ofSeconds(5));
        finished = true;
        load.join();

        System.out.println("Soak: " + timeouts + " timeouts, " + footprints);
        for (String table : tables()) {
            long[] ids = idsIn(files, table);
            System.out.println("Soak: " + table + " issued " + ids.length);
            assertThat(ids.length).isGreaterThan(100_000);
            assertThat(IntStream.range(1, ids.length)
                            .filter(i -> ids[i] == ids[i - 1])
                            .count())
                    .as("repeats of %s", table)
                    .isZero();
        }
        Footprint warm = footprints.get(faults.size());
        assertThat(footprints.subList(faults.size(), FAULTS)).allSatisfy(later -> {
            assertThat(later.heapMegabytes).isLessThanOrEqualTo(warm.heapMegabytes + 5);
            assertThat(later.threads).isLessThanOrEqualTo(warm.threads + 10);
            assertThat(later.connections).as("ours, and the cleaner's lock's").isBetween(2L, 4L);
        });
        assertThat(logs.errors()).isEmpty();
    }

    static void forFiveSeconds(Runnable begin, Runnable end) {
        begin.run();
        pause(Duration.ofSeconds(5));
        end.run();
    }

    private Footprint footprint() {
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        return new Footprint(heap >> 20, ManagementFactory.getThreadMXBean().getThreadCount(), redis.clients());
    }

    /** Each round is one ID of every table. */
    private Path drawInto(Path file, App app) {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            while (!finished) {
                try {
                    for (long id :
                            tables().stream().mapToLong(app.ids::nextLongId).toArray()) {
                        out.writeLong(id);
                    }
                } catch (RedisIdTimeoutException e) {
                    timeouts.incrementAndGet();
                }
                pause(Duration.ofMillis(1));
            }
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long[] idsIn(List<Path> files, String table) throws IOException {
        LongStream.Builder all = LongStream.builder();
        for (Path file : files) {
            LongBuffer ids = ByteBuffer.wrap(Files.readAllBytes(file)).asLongBuffer();
            for (int i = tables().indexOf(table); i < ids.limit(); i += tables().size()) {
                all.add(ids.get(i));
            }
        }
        return all.build().sorted().toArray();
    }

    /** Sets the pace of the load and the faults; nothing is awaited this way. */
    private static void pause(Duration length) {
        long end = System.nanoTime() + length.toNanos();
        for (long left = length.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
