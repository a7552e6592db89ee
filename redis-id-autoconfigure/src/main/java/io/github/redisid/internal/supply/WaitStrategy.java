package io.github.redisid.internal.supply;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Decides how one table's callers wait. With a nearby Redis, parking and waking a thread costs a good part of a round
 * trip, so callers yield for a moment first, and a large group is kept together. With a distant one neither would repay
 * its CPU, and neither is done.
 */
public final class WaitStrategy {

    private static final long SHORT_ROUND_TRIP = MICROSECONDS.toNanos(150);
    private static final long STALL = MILLISECONDS.toNanos(1);
    private static final int TOO_MANY_STALLS = 8;
    private static final int LARGE_GROUP = 4;
    private static final long LONGEST_GATE_MILLIS = 2;

    private final ScheduledExecutorService timer;
    private final AtomicReference<@Nullable NextReservationGate> watched = new AtomicReference<>();

    /** Follows the quick round trips: slow ones mostly show busy cores, not a distant Redis. Races do no harm. */
    private volatile long roundTrip = 2 * SHORT_ROUND_TRIP;

    private volatile long noYieldUntil = System.nanoTime();
    private volatile int lastGroup;
    private long lastStallEnded = System.nanoTime();
    private int stallsInARow;

    public WaitStrategy(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    void noteRoundTrip(long nanos) {
        long known = roundTrip;
        roundTrip = nanos < known ? (known + nanos) / 2 : known + Math.min(nanos - known, known) / 64;
    }

    private static final int GATE = Integer.getInteger("x.gate", 2);
    private static final int YMAX = Integer.getInteger("x.ymax", 100000);
    private static final int YMIN = Integer.getInteger("x.ymin", 0);

    boolean isDistant() {
        return roundTrip >= SHORT_ROUND_TRIP;
    }

    NextReservationGate gate(int calls, Runnable sendNext) {
        lastGroup = calls;
        boolean waits = calls >= LARGE_GROUP && (GATE == 2 || (GATE == 1 && !isDistant()));
        NextReservationGate gate = new NextReservationGate(waits, sendNext);
        // A thread that gets no CPU must not hold up the table. One alarm serves whichever gate is then the latest.
        if (waits && watched.getAndSet(gate) == null) {
            timer.schedule(
                    () -> Objects.requireNonNull(watched.getAndSet(null)).openNow(), LONGEST_GATE_MILLIS, MILLISECONDS);
        }
        return gate;
    }

    /**
     * On busy cores a yield gives away a whole time slice, where a parked thread would be woken at once. Stalls that follow
     * each other closely show that; one that many threads share, such as a garbage collection, counts once.
     */
    synchronized void noteStall(long start, long end) {
        if (start - lastStallEnded >= 0) {
            stallsInARow = start - lastStallEnded < 5 * STALL ? stallsInARow + 1 : 1;
            lastStallEnded = end;
            if (stallsInARow >= TOO_MANY_STALLS) {
                noYieldUntil = end + SECONDS.toNanos(1);
            }
        }
    }

    boolean yieldsAt(long now) {
        return !isDistant()
                && lastGroup <= YMAX
                && lastGroup >= YMIN
                && (lastGroup >= LARGE_GROUP || now - noYieldUntil >= 0);
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    <T> T await(CompletableFuture<T> result, Duration timeout)
            throws InterruptedException, ExecutionException, TimeoutException {
        long waited = 0;
        long start = System.nanoTime();
        if (yieldsAt(start)) {
            while (!result.isDone() && waited < 2 * SHORT_ROUND_TRIP) {
                Thread.yield();
                waited = System.nanoTime() - start;
            }
            // In a crowd, callers give the cores to each other, and that is no loss.
            if (waited > STALL && lastGroup < LARGE_GROUP) {
                noteStall(start, start + waited);
            }
        }
        return result.get(timeout.toNanos() - waited, NANOSECONDS);
    }
}
