package io.github.redisid.internal.store;

/**
 * Asks for numbers of one counter. Counters are in the counter type's units, and times in epoch milliseconds.
 *
 * @param count how many numbers to take; 0 only looks
 * @param skipTo raises the counter to this first, if it is lower
 * @param restartAt if not 0, sets the counter to {@code skipTo} even if it is higher, unless its generation has reached this
 * @param now the caller's time, for a Redis that refuses TIME
 * @param history what the caller knows of the counter's past; the script that never jumps ignores it
 */
public record CounterRequest(
        String field,
        String detailField,
        long digits,
        long count,
        long skipTo,
        long restartAt,
        long now,
        Lifetime lifetime,
        History history) {

    /**
     * How long Redis keeps a counter that nothing else records.
     *
     * @param expiresIn if not 0, the key's life from now on
     * @param keepFrom if not empty, the oldest day that may be chosen, which every cleaner must leave
     */
    public record Lifetime(long expiresIn, String keepFrom) {

        public static final Lifetime UNTIL_CLEANED = new Lifetime(0, "");
    }

    /**
     * Facts, and never an order to jump, so that a request which runs twice costs a gap at most.
     *
     * @param opens from when on numbers of this period may have been issued
     * @param used whether the table's hash is known to have existed
     * @param high the highest value that the caller has seen, with its sequence, floor, run, digits, time and generation
     * @param hostHigh the highest value that this host has seen in any other Redis, or -1 if it never used the table
     * @param suspectSince a table that Redis does not know may have been lost at this time
     * @param waitMillis how long running instances get to report after a loss
     * @param waitedFor the time of a loss after which the caller has already waited that long
     * @param settledServer a server that running instances have known for that long
     * @param trustProcess whether the Lua interpreter's address identifies a server that refuses INFO
     * @param lastLook whether another strategy is about to go on from the counter
     */
    public record History(
            long opens,
            boolean used,
            long high,
            long highSequence,
            long highFloor,
            long highRun,
            long highDigits,
            long highSeenAt,
            long highGeneration,
            long hostHigh,
            long suspectSince,
            long waitMillis,
            long waitedFor,
            String settledServer,
            boolean trustProcess,
            boolean lastLook) {

        public static final History NONE = new History(0, false, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, "", false, false);
    }
}
