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
 * yielding for a moment before parking. That doubles the rate where a core is free, and halves it where none is. So the other
 * way is tried for a short turn now and then, and kept if it was quicker.
 */
public final class WaitStrategy {

    private static final long SHORT_ROUND_TRIP = MICROSECONDS.toNanos(150);
    private static final long ROUND_TRIP_MEMORY = SECONDS.toNanos(10);
    private static final long TURN = MILLISECONDS.toNanos(10);
    private static final int MOST_TURNS_BETWEEN_TRIALS = 32;

    /** Eager waiting takes CPU from other work, and stalls now and then, so it must win clearly. */
    private static final double EAGER_COST = 1.3;

    private static final int LARGE_GROUP = 4;
    private static final long LONGEST_GATE_MILLIS = 2;

    private final ScheduledExecutorService timer;
    private final AtomicReference<@Nullable NextReservationGate> watched = new AtomicReference<>();
    private volatile boolean distant = true;
    private volatile boolean eager;

    // The quickest round trip counts: slow ones mostly show busy cores, and not a distant Redis.
    private long quickest = Long.MAX_VALUE;
    private long quickestBefore = Long.MAX_VALUE;
    private long quickestSince = System.nanoTime();

    // Callers add to these without a lock, because a lost sample does no harm.
    private long waited;
    private int waits;

    private long turnStarted = System.nanoTime();
    private int turnsBetweenTrials = 1;
    private int turnsUntilTrial = 1;
    private double lastMeanWait;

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
        int samples = waits;
        if (now - turnStarted >= TURN && samples > 0) {
            endTurn((double) waited / samples);
            turnStarted = now;
            waited = 0;
            waits = 0;
        }
    }

    /** A trial is compared only with the turn before it, because the load changes. The longer a way holds, the rarer the trials. */
    private void endTurn(double meanWait) {
        if (turnsUntilTrial > 0) {
            eager = eager != (--turnsUntilTrial == 0);
        } else {
            boolean trialWon = eager ? meanWait * EAGER_COST < lastMeanWait : meanWait < lastMeanWait * EAGER_COST;
            eager = eager == trialWon;
            turnsBetweenTrials = trialWon ? 1 : Math.min(2 * turnsBetweenTrials, MOST_TURNS_BETWEEN_TRIALS);
            turnsUntilTrial = turnsBetweenTrials;
        }
        lastMeanWait = meanWait;
    }

    void noteWait(long nanos) {
        waited += nanos;
        waits++;
    }

    boolean isDistant() {
        return distant;
    }

    boolean isEager() {
        return eager;
    }

    NextReservationGate gate(int calls, Runnable sendNext) {
        boolean holds = eager && calls >= LARGE_GROUP;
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
        while (eager && !distant && !result.isDone() && spent < 2 * SHORT_ROUND_TRIP) {
            Thread.yield();
            spent = System.nanoTime() - start;
        }
        result.get(timeout.toNanos() - spent, NANOSECONDS);
        noteWait(System.nanoTime() - start);
    }
}
