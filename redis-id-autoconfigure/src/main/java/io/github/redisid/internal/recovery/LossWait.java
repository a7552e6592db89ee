package io.github.redisid.internal.recovery;

import java.time.Duration;

/**
 * Times the wait after a loss on this instance's own clock. Redis ends the wait by its time too, but may refuse TIME, or
 * have a clock that steps back.
 */
public final class LossWait {

    private final long waitNanos;
    private long loss;
    private long endsAt;

    public LossWait(Duration wait) {
        this.waitNanos = wait.toNanos();
    }

    /**
     * Notes that Redis waits because of the loss at that time, and returns whether that is news.
     *
     * @param stillWaiting whether the same caller has been waiting since an earlier loss. All instances are then
     *     connected and report sooner, and a full wait for each eviction would outlast the caller's timeout
     */
    public synchronized boolean note(long lossTime, boolean stillWaiting) {
        if (lossTime == loss) {
            return false;
        }
        long now = System.nanoTime();
        endsAt = now + (stillWaiting ? Math.max(endsAt - now, waitNanos * 2 / 5) : waitNanos);
        loss = lossTime;
        return true;
    }

    /** The time of the loss that has been waited out, or 0. */
    public synchronized long waitedFor() {
        return System.nanoTime() - endsAt >= 0 ? loss : 0;
    }
}
