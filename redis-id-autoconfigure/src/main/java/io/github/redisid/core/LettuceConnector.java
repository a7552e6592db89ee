package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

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

    private final Executor thread = Threads.pool("connect", 1);
    private final Supplier<C> connect;
    private volatile @Nullable CompletableFuture<C> connection;
    private volatile long lastAttemptEnded;

    LettuceConnector(Supplier<C> connect) {
        this.connect = connect;
    }

    CompletableFuture<C> get() {
        CompletableFuture<C> known = connection;
        return known == null || known.isCompletedExceptionally() ? open() : known;
    }

    @Nullable
    C ifConnected() {
        CompletableFuture<C> known = connection;
        return known != null && known.isDone() && !known.isCompletedExceptionally() ? known.join() : null;
    }

    private synchronized CompletableFuture<C> open() {
        CompletableFuture<C> known = connection;
        if (known == null
                || (known.isCompletedExceptionally() && System.nanoTime() - lastAttemptEnded > PAUSE_AFTER_FAILURE)) {
            known = CompletableFuture.supplyAsync(this::connectNow, thread);
            connection = known;
        }
        return known;
    }

    private C connectNow() {
        try {
            return connect.get();
        } finally {
            lastAttemptEnded = System.nanoTime();
        }
    }

    /** An attempt under way is left to finish, because interrupting it would leak its socket. */
    synchronized void close() {
        CompletableFuture<C> known = connection;
        connection = null;
        if (known != null) {
            known.thenAccept(StatefulConnection::closeAsync);
        }
    }
}
