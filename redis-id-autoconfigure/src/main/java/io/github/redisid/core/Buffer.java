package io.github.redisid.core;

import java.util.List;

/** Numbers held in memory ahead of demand: this is all that tells the two modes apart. Only {@link #next} is thread-safe. */
interface Buffer {

    /** No number was at hand. */
    long MISS = -1;

    /** Strict mode holds nothing, so every call waits for a reservation sent after it began. */
    Buffer NONE = new Buffer() {};

    /** One number, without locking. */
    default long next() {
        return MISS;
    }

    /** The first of {@code count} consecutive numbers. */
    default long take(int count) {
        return MISS;
    }

    /**
     * How many numbers to add to the next reservation.
     *
     * @param calls the calls that the reservation is for; none if it would only refill the buffer
     */
    default long wanted(List<Call> calls) {
        return 0;
    }

    /** Holds the last {@code size} numbers of a reservation. */
    default void put(Reservation reservation, long size) {}

    /** Drops the ranges of that period which reach down to that number. */
    default void dropThrough(Period period, long number) {}

    default void clear() {}

    /** How many numbers it has handed out. */
    default long issued() {
        return 0;
    }
}
