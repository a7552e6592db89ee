package io.github.redisid.internal.format;

/** How a counter moves. Each type has a Lua file of its name. */
public enum CounterType {
    /** Counts up from 0. */
    COUNT(1, "digits"),
    /** Follows Redis's clock: epoch milliseconds times the unit, plus a sequence. */
    MILLIS(100_000, "sequence");

    /** Lua's numbers are too small for some counters, which are stored as a multiple of this and a remainder. */
    public final long unit;

    /** Names the second field that is stored beside the counter. */
    public final String detail;

    CounterType(long unit, String detail) {
        this.unit = unit;
        this.detail = detail;
    }
}
