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
 * Decides how one table's callers wait.
 *
 * <p>Waiting <em>eagerly</em> means keeping a group of callers together for the next round trip and, with a nearby Redis,
 * letting them yield for a moment before they park. That doubles the rate where a core is free, and halves it where none is, so {@link Trials}
 * decides.
 */
public final class WaitStrategy {

    private static final long SHORT_ROUND_TRIP = MICROSECONDS.toNanos(150);
    private static final long ROUND_TRIP_MEMORY = SECONDS.toNanos(10);

    /** About one switch between threads, which a large group needs for each of its callers in each round. */
    private static final long YIELD_FOR_EACH_CALLER = MICROSECONDS.toNanos(3);

    private static final int LARGEST_GROUP = 1000;
    private static final int LARGE_GROUP = 4;
    private static final long LONGEST_GATE_MILLIS = 2;

    private final ScheduledExecutorService timer;
    private final AtomicReference<@Nullable NextReservationGate> watched = new AtomicReference<>();
    final Trials trials = new Trials();
    private volatile boolean distant = true;

    /** Of the group that is being kept together, or 0. A lone caller never yields: beside other work that halves its rate. */
    private volatile int groupSize;

    // The quickest round trip counts: slow ones mostly show busy cores, and not a distant Redis.
    private long quickest = Long.MAX_VALUE;
    private long quickestBefore = Long.MAX_VALUE;
    private long quickestSince = System.nanoTime();

    public WaitStrategy(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    synchronized void noteRoundTrip(long nanos, long now) {
        if (now - quickestSince > ROUND_TRIP_MEMORY) {
            quickestBefore = quickest;
            quickest = nanos;
            quickestSince = now;
        }
        quickest = Math.min(quickest, nanos);
        distant = Math.min(quickest, quickestBefore) >= SHORT_ROUND_TRIP;
        trials.advanceTo(now);
    }

    boolean isDistant() {
        return distant;
    }

    NextReservationGate gate(int calls, Runnable sendNext) {
        boolean holds = trials.isEager() && calls >= LARGE_GROUP;
        groupSize = holds ? Math.min(calls, LARGEST_GROUP) : 0;
        NextReservationGate gate = new NextReservationGate(holds, sendNext);
        // A thread that gets no CPU must not hold up the table. One alarm serves whichever gate is then the latest.
        if (holds && watched.getAndSet(gate) == null) {
            timer.schedule(
                    () -> Objects.requireNonNull(watched.getAndSet(null)).openNow(), LONGEST_GATE_MILLIS, MILLISECONDS);
        }
        return gate;
    }

    /** The start lies before the sending, which on a shared core is where most of the time goes. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    void await(CompletableFuture<?> result, long start, Duration timeout)
            throws InterruptedException, ExecutionException, TimeoutException {
        long spent = 0;
        long limit = 2 * SHORT_ROUND_TRIP + YIELD_FOR_EACH_CALLER * groupSize;
        while (groupSize > 0 && !distant && !result.isDone() && spent < limit) {
            Thread.yield();
            spent = System.nanoTime() - start;
        }
        result.get(timeout.toNanos() - spent, NANOSECONDS);
        trials.noteWait(System.nanoTime() - start);
    }
}
