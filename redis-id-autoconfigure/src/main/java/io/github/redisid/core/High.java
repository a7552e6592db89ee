package io.github.redisid.core;

/**
 * The largest value of one counter in any reply.
 *
 * @param run the run that it belonged to
 * @param seenAt Redis's time of that reply
 * @param keepUntil when it stops mattering, in epoch milliseconds
 */
record High(long counter, long run, long seenAt, long keepUntil) {

    static final High NONE = new High(0, 0, 0, 0);

    /** By size and never by age, because replies overtake each other. */
    High max(High other) {
        return other.counter > counter || (other.counter == counter && other.run > run) ? other : this;
    }
}
