package io.github.redisid.internal.format;

/**
 * The stretch of time that one counter serves: a day, a month, a year or all time.
 *
 * @param field names the counter where it is stored: {@code 20270102}, {@code m202701}, {@code y2027}, {@code all} or {@code millis}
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
