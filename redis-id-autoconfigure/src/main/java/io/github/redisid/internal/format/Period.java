package io.github.redisid.internal.format;

/**
 * The stretch of time that one counter serves: a day, or all time in the {@code millis} layout.
 *
 * @param field names the counter where it is stored
 * @param name for people, such as {@code 2027-01-02}
 * @param base the format's own note on how to print this period's IDs
 * @param startsAt in epoch milliseconds, as is {@code endsAt}
 */
public record Period(String field, String name, long base, long startsAt, long endsAt) {

    /** Contains no instant. */
    public static final Period NONE = new Period("", "", 0, 0, 0);

    public boolean contains(long epochMillis) {
        return epochMillis >= startsAt && epochMillis < endsAt;
    }
}
