package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.redisid.RedisIdTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fails futures that are not done within the timeout. All have the same timeout, so they fall due in order and one
 * alarm serves them all; an alarm each would wake the timer's thread on every round trip.
 */
final class Deadlines {

    private final long timeoutNanos;
    private final ScheduledExecutorService timer;
    private final Queue<Watched> watched = new ArrayDeque<>();
    private boolean alarmIsSet;

    private record Watched(CompletableFuture<?> future, long due, Supplier<RedisIdTimeoutException> failure) {}

    Deadlines(Duration timeout, ScheduledExecutorService timer) {
        this.timeoutNanos = timeout.toNanos();
        this.timer = timer;
    }

    synchronized void watch(CompletableFuture<?> future, Supplier<RedisIdTimeoutException> failure) {
        dropFinished();
        watched.add(new Watched(future, System.nanoTime() + timeoutNanos, failure));
        if (!alarmIsSet) {
            alarmIsSet = true;
            timer.schedule(this::failOverdue, timeoutNanos, NANOSECONDS);
        }
    }

    private void failOverdue() {
        for (Watched overdue = takeOverdue(); overdue != null; overdue = takeOverdue()) {
            overdue.future.completeExceptionally(overdue.failure.get());
        }
    }

    /** Sets the next alarm when nothing more is overdue. */
    private synchronized @Nullable Watched takeOverdue() {
        dropFinished();
        Watched oldest = watched.peek();
        if (oldest == null) {
            alarmIsSet = false;
            return null;
        }
        long wait = oldest.due - System.nanoTime();
        if (wait > 0) {
            timer.schedule(this::failOverdue, wait, NANOSECONDS);
            return null;
        }
        return watched.poll();
    }

    private void dropFinished() {
        while (!watched.isEmpty() && watched.element().future.isDone()) {
            watched.remove();
        }
    }
}
