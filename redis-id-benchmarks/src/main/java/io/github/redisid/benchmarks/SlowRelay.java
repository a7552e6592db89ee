package io.github.redisid.benchmarks;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Puts Redis a round trip of a given length away. It runs in the parent JVM, so that its CPU is not charged to a benchmark. */
final class SlowRelay implements AutoCloseable {

    /** Parking overshoots, and the relay itself takes time. */
    private static final long OVERHEAD = MICROSECONDS.toNanos(120);

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();

    SlowRelay(int redisPort, Duration roundTrip) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket redis = new Socket(InetAddress.getLoopbackAddress(), redisPort);
                threads.submit(() -> copy(client, redis, 0));
                threads.submit(() -> copy(redis, client, roundTrip.toNanos() - OVERHEAD));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Each chunk is due that long after it came, however many are on their way, as on a real network. */
    private static int copy(Socket from, Socket to, long delay) throws IOException {
        ScheduledExecutorService line = Executors.newSingleThreadScheduledExecutor();
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[1 << 16];
            for (int n = from.getInputStream().read(bytes);
                    n > 0;
                    n = from.getInputStream().read(bytes)) {
                byte[] chunk = Arrays.copyOf(bytes, n);
                line.schedule(
                        () -> {
                            to.getOutputStream().write(chunk);
                            return chunk.length;
                        },
                        delay,
                        NANOSECONDS);
            }
            return 0;
        } finally {
            line.shutdown();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }
}
