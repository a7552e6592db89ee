package io.github.redisid.internal.supply;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** Finds out whether eager waiting pays just now. The other way is tried for a turn now and then, and kept if it was quicker. */
final class Trials {

    private static final long TURN = MILLISECONDS.toNanos(40);

    /** The scheduler takes a while to move threads between cores, so a turn's start does not count. */
    private static final long SETTLING = MILLISECONDS.toNanos(15);

    private static final int MOST_TURNS_BETWEEN_TRIALS = 64;

    /** Eager waiting takes CPU from other work, so it must win clearly. */
    private static final double EAGER_COST = 1.15;

    private volatile boolean eager;

    // Callers add to these without a lock, because a lost sample does no harm.
    private long waited;
    private int waits;

    private long stageStarted = System.nanoTime();
    private boolean settled;
    private int turnsBetweenTrials = 1;
    private int turnsUntilTrial = 1;
    private double usualWait;
    private double callersAtLastTrial;

    boolean isEager() {
        return eager;
    }

    void noteWait(long nanos) {
        waited += nanos;
        waits++;
    }

    /** For one thread at a time. */
    void advanceTo(long now) {
        int samples = waits;
        if (now - stageStarted < (settled ? TURN - SETTLING : SETTLING) || samples == 0) {
            return;
        }
        if (settled) {
            endTurn((double) waited / samples, (double) waited / (now - stageStarted));
        }
        settled = !settled;
        stageStarted = now;
        waited = 0;
        waits = 0;
    }

    /** The longer a way holds, the rarer the trials, until the number of callers changes. */
    private void endTurn(double meanWait, double callers) {
        if (turnsUntilTrial > 0) {
            if (callers > 3 * callersAtLastTrial || 3 * callers < callersAtLastTrial) {
                turnsBetweenTrials = 1;
                turnsUntilTrial = 1;
                usualWait = meanWait;
            }
            // One pause of the process must not make the way in use look slow.
            usualWait = Math.min(meanWait, usualWait * 1.25);
            if (--turnsUntilTrial == 0) {
                callersAtLastTrial = callers;
                eager = !eager;
            }
            return;
        }
        boolean trialWon = eager ? meanWait * EAGER_COST < usualWait : meanWait < usualWait * EAGER_COST;
        eager = eager == trialWon;
        usualWait = trialWon ? meanWait : usualWait;
        turnsBetweenTrials = trialWon ? 2 : Math.min(4 * turnsBetweenTrials, MOST_TURNS_BETWEEN_TRIALS);
        turnsUntilTrial = turnsBetweenTrials;
    }
}
