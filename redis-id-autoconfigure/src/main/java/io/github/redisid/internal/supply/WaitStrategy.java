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
 * <p>Waiting <em>eagerly</em> means keeping a group of callers together for the next round trip, and letting them yield before
 * they park. That multiplies the rate where a core is free, and can halve it where none is, so {@link Trials} decides.
 */
public final class WaitStrategy {

    private static final long SHORT_ROUND_TRIP = MICROSECONDS.toNanos(150);
    private static final long ROUND_TRIP_MEMORY = SECONDS.toNanos(10);

    private static final int MOST_IN_FLIGHT = 16;

    /** Groups form only while callers have to share, so eager waiting spaces its reservations this far apart. */
    private static final long BETWEEN_GROUPS = MICROSECONDS.toNanos(250);

    /** A yield lasts until the other callers have had their turn, so a count suits a group of any size where a time does not. */
    private static final int FEWEST_YIELDS = 8;

    private static final int LARGE_GROUP = 4;
    private static final long GATE_CHECK_MILLIS = 4;

    /** So large a group fills a round trip without the callers whose core is busy, and soon goes on without them. */
    private static final int CROWD = 32;

    private static final long CROWD_PATIENCE = MICROSECONDS.toNanos(100);

    private final ScheduledExecutorService timer;
    private final AtomicReference<@Nullable NextReservationGate> watched = new AtomicReference<>();
    final Trials trials = new Trials();
    private volatile long roundTrip = Long.MAX_VALUE;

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
        roundTrip = Math.min(quickest, quickestBefore);
        trials.advanceTo(now);
    }

    boolean isDistant() {
        return roundTrip >= SHORT_ROUND_TRIP;
    }

    int mostInFlight() {
        return trials.isEager() ? (int) Math.min(roundTrip / BETWEEN_GROUPS + 1, MOST_IN_FLIGHT) : MOST_IN_FLIGHT;
    }

    NextReservationGate gate(int calls, Runnable sendNext) {
        boolean holds = trials.isEager() && calls >= LARGE_GROUP;
        groupSize = holds ? calls : 0;
        NextReservationGate gate = new NextReservationGate(holds, sendNext);
        if (holds && watched.getAndSet(gate) == null) {
            watch(gate);
        }
        return gate;
    }

    /** A thread that gets no CPU must not hold up the table. One alarm serves all gates: it opens one that no other has followed. */
    private void watch(NextReservationGate gate) {
        timer.schedule(
                () -> {
                    if (watched.compareAndSet(gate, null)) {
                        gate.openNow();
                    } else {
                        watch(Objects.requireNonNull(watched.get()));
                    }
                },
                GATE_CHECK_MILLIS,
                MILLISECONDS);
    }

    /** The start lies before the sending, which on a shared core is where most of the time goes. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    void await(CompletableFuture<?> result, long start, Duration timeout)
            throws InterruptedException, ExecutionException, TimeoutException {
        long spent = 0;
        long leastNanos = isDistant() ? 0 : 2 * SHORT_ROUND_TRIP;
        NextReservationGate ahead = groupSize >= CROWD ? watched.get() : null;
        for (int yields = 0;
                groupSize > 0 && !result.isDone() && (yields < FEWEST_YIELDS || spent < leastNanos);
                yields++) {
            if (ahead != null && spent > CROWD_PATIENCE) {
                ahead.openNow();
                ahead = null;
            }
            Thread.yield();
            spent = System.nanoTime() - start;
        }
        result.get(timeout.toNanos() - spent, NANOSECONDS);
        trials.noteWait(System.nanoTime() - start);
    }
}
