package io.github.redisid.internal.format;

/**
 * The ranges that buffered mode may hold. Times are in milliseconds.
 *
 * @param demandTime a range is sized for this much of the recent demand
 * @param jitter up to this many numbers are added at random
 * @param lifetime a range is dropped this long after it was asked for, or at the end of its period
 * @param endGuard for this long before a range's end, every call must read the clock
 */
public record RangePolicy(long demandTime, long maxSize, int jitter, long lifetime, long endGuard) {}
