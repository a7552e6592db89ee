package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.api.StatefulConnection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a connection of our own, opened from the application's Lettuce client with all of its settings. Ours waits
 * behind nobody's commands and can be replaced the moment it breaks, where the shared one backs off for up to 30 s.
 */
final class LettuceConnector<C extends StatefulConnection<byte[], byte[]>> {

    private static final long PAUSE_AFTER_FAILURE = MILLISECONDS.toNanos(100);

    /**
     * An attempt on a frozen server hangs for a minute, while Sentinel may long have named another, so a new attempt joins
     * it after this long. None is interrupted, which would leak its socket.
     */
    private static final long PAUSE_WHILE_HANGING = SECONDS.toNanos(4);

    private static final int MAX_ATTEMPTS = 16;

    private final Executor threads = Threads.onDemand("connect", MAX_ATTEMPTS);
    private final Supplier<C> connect;
    private volatile CompletableFuture<C> connection = new CompletableFuture<>();
    private long nextAttempt = System.nanoTime();
    private long attempts;

    LettuceConnector(Supplier<C> connect) {
        this.connect = connect;
    }

    CompletableFuture<C> get() {
        CompletableFuture<C> known = connection;
        return isOpen(known) ? known : open();
    }

    @Nullable
    C ifConnected() {
        CompletableFuture<C> known = connection;
        return isOpen(known) ? known.join() : null;
    }

    private static boolean isOpen(CompletableFuture<?> known) {
        return known.isDone() && !known.isCompletedExceptionally();
    }

    private synchronized CompletableFuture<C> open() {
        if (!isOpen(connection) && System.nanoTime() - nextAttempt >= 0) {
            CompletableFuture<C> wanted = connection.isDone() ? new CompletableFuture<>() : connection;
            connection = wanted;
            nextAttempt = System.nanoTime() + PAUSE_WHILE_HANGING;
            long attempt = ++attempts;
            threads.execute(() -> connect(wanted, attempt));
        }
        return connection;
    }

    /** The first attempt to succeed wins; only the latest may fail those who wait. */
    private void connect(CompletableFuture<C> wanted, long attempt) {
        try {
            C opened = connect.get();
            if (!wanted.complete(opened)) {
                Lettuce.close(opened);
            }
        } catch (RuntimeException e) {
            if (pauseAfter(attempt)) {
                wanted.completeExceptionally(e);
            }
        }
    }

    private synchronized boolean pauseAfter(long attempt) {
        if (attempt == attempts) {
            nextAttempt = System.nanoTime() + PAUSE_AFTER_FAILURE;
        }
        return attempt == attempts;
    }

    void close() {
        CompletableFuture<C> old;
        synchronized (this) {
            old = connection;
            connection = new CompletableFuture<>();
            nextAttempt = System.nanoTime();
            attempts++;
        }
        old.completeExceptionally(new RedisConnectionException("The connection was closed"));
        old.thenAccept(Lettuce::close);
    }
}
