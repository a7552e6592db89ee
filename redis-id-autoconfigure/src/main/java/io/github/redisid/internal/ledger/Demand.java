package io.github.redisid.internal.ledger;

/** Measures how fast a counter moves, on all instances together, to size the spare numbers that Redis holds for it. */
final class Demand {

    /** Below this many numbers a second the ledger keeps up by itself, and no loss in Redis leaves a gap. */
    private static final long QUIET_RATE = 100;

    private static final long SECOND = 1000;

    private final long maxSpare;
    private long olderTime;
    private long olderCounter = -1;
    private long newerTime;
    private long newerCounter;
    private long latest;

    Demand(long capacity) {
        this.maxSpare = capacity / 1000;
    }

    long maxSpare() {
        return maxSpare;
    }

    void note(long counter, long now) {
        if (olderCounter < 0) {
            olderTime = now;
            newerTime = now;
            olderCounter = counter;
            newerCounter = counter;
        } else if (now - newerTime >= SECOND) {
            olderTime = newerTime;
            olderCounter = newerCounter;
            newerTime = now;
            newerCounter = counter;
        }
        latest = olderCounter == counter ? counter : Math.max(latest, counter);
    }

    /** For a counter that passes numbers which were skipped or lost, and not used. */
    void forget() {
        olderCounter = -1;
    }

    /** About a second of recent demand. */
    long spare(long now) {
        long perSecond = olderCounter < 0
                ? 0
                : (long) ((latest - olderCounter) * (double) SECOND / Math.max(SECOND, now - olderTime));
        return perSecond < QUIET_RATE ? 0 : Math.min(perSecond, maxSpare);
    }
}
