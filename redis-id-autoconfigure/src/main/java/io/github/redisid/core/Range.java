package io.github.redisid.core;

import java.util.concurrent.atomic.AtomicLong;

/** Consecutive numbers in memory, which any thread may draw from. The inherited value is the next one. */
@SuppressWarnings("serial")
final class Range extends AtomicLong {

    final Period period;
    final long first;
    final long end;
    /** Whoever draws this number sends for the next range. */
    final long refillAt;

    final long endsAt;

    /** Set while a timer vouches for the range's time, so that callers need not read the clock. */
    volatile boolean vouchedFor;

    Range(Period period, long first, long size, long endsAt) {
        super(first);
        this.period = period;
        this.first = first;
        this.end = first + size;
        this.refillAt = first + size / 4;
        this.endsAt = endsAt;
    }

    static Range empty() {
        return new Range(MillisLayout.ALL_TIME, 0, 0, Long.MIN_VALUE);
    }

    boolean isLiveAt(long now) {
        return now < endsAt && now >= period.startsAt();
    }

    long take(int count) {
        long next = getAndUpdate(value -> value + count <= end ? value + count : value);
        return next + count <= end ? next : Buffer.MISS;
    }

    long used() {
        return Math.min(get(), end) - first;
    }

    /** Ends the range for every thread, and returns how many numbers it gave out. */
    long close() {
        return Math.min(getAndSet(end), end) - first;
    }
}
