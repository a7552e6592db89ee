package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * Decides how a caller waits. Parking and waking a thread can cost a third of a round trip to a nearby Redis, so callers
 * yield for a moment first, but only while round trips are short enough for that to save more than it burns.
 */
final class Patience {

    private static final long SHORT_ROUND_TRIP = MICROSECONDS.toNanos(150);

    /** Follows the quick round trips: slow ones mostly show busy cores, not a distant Redis. Races do no harm. */
    private volatile long roundTrip = 2 * SHORT_ROUND_TRIP;

    void noteRoundTrip(long nanos) {
        long known = roundTrip;
        roundTrip = nanos < known ? (known + nanos) / 2 : known + Math.min(nanos - known, known) / 64;
    }

    <T> T await(CompletableFuture<T> result, Duration timeout)
            throws InterruptedException, ExecutionException, TimeoutException {
        long waited = 0;
        if (roundTrip < SHORT_ROUND_TRIP) {
            long start = System.nanoTime();
            while (!result.isDone() && waited < 2 * SHORT_ROUND_TRIP) {
                Thread.yield();
                waited = System.nanoTime() - start;
            }
        }
        return result.get(timeout.toNanos() - waited, NANOSECONDS);
    }
}
