package io.github.redisid.internal.jump;

/**
 * The largest value of one counter in any reply. Times are in epoch milliseconds.
 *
 * @param floor where its run began
 * @param run when its run began
 * @param seenAt Redis's time of the first reply that showed it
 * @param keepUntil when it stops mattering
 * @param covered the latest value up to which a jump is safe without this instance
 * @param digits the digits by which its jumps are sized, or 0 where that is not known
 * @param generation when the counter was last started again by hand, which voids all earlier marks
 */
record HighWaterMark(
        long counter, long floor, long run, long seenAt, long keepUntil, long covered, long digits, long generation) {

    static final HighWaterMark NONE = new HighWaterMark(0, 0, 0, 0, 0, 0, 0, 0);

    /** By size and never by age, because replies overtake each other. */
    HighWaterMark max(HighWaterMark later) {
        if (later.generation != generation) {
            return later.generation > generation ? later : this;
        }
        if (later.counter > counter || (later.counter == counter && later.run > run)) {
            return later;
        }
        return new HighWaterMark(counter, floor, run, seenAt, keepUntil, later.covered, digits, generation);
    }

    /** How many numbers could repeat if this instance did not report after a loss. */
    long exposed() {
        return counter - covered;
    }
}
