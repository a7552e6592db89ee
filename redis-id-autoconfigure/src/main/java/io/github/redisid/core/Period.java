package io.github.redisid.core;

/**
 * The stretch of time that one counter in a table's hash serves: a day, or all time in the {@code millis} layout.
 *
 * @param field the counter's field
 * @param base added to the counter to give a number
 * @param startsAt in epoch milliseconds, as is {@code endsAt}
 */
record Period(String field, long base, long startsAt, long endsAt) {

    boolean contains(long epochMillis) {
        return epochMillis >= startsAt && epochMillis < endsAt;
    }
}
