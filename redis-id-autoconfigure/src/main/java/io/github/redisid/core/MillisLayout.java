package io.github.redisid.core;

import io.github.redisid.ParsedId;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** Epoch milliseconds, a five-digit sequence and a random digit. The number is the ID without that digit. */
final class MillisLayout implements IdLayout {

    static final long SEQUENCES = 100_000;
    static final Period ALL_TIME = new Period("millis", 0, Long.MIN_VALUE, Long.MAX_VALUE);

    /** In the year 2255; it leaves a counter that skips there room to go on within a long. */
    private static final long LAST_MILLISECOND = 9_000_000_000_000L;

    /** Moves the table's time on by 50 ms. */
    private static final long MAX_RANGE = 50 * SEQUENCES;

    private final ZoneId zone;

    MillisLayout(ZoneId zone) {
        this.zone = zone;
    }

    @Override
    public String shape() {
        return "millis";
    }

    @Override
    public long unit() {
        return SEQUENCES;
    }

    @Override
    public Period periodAt(long epochMillis) {
        return ALL_TIME;
    }

    @Override
    public long toId(long number) {
        return number * 10 + ThreadLocalRandom.current().nextInt(10);
    }

    @Override
    public int idLength() {
        return 19;
    }

    @Override
    public ParsedId parse(long id) {
        long number = id / 10;
        Instant instant = Instant.ofEpochMilli(number / SEQUENCES);
        if (instant.toEpochMilli() > LAST_MILLISECOND) {
            throw new IllegalArgumentException("its time, " + instant + ", is past the end of this layout");
        }
        return new ParsedId(LocalDate.ofInstant(instant, zone), instant, number % SEQUENCES);
    }

    @Override
    public Place placePast(ParsedId id) {
        return new Place(ALL_TIME, (Objects.requireNonNull(id.instant()).toEpochMilli() + 1) * SEQUENCES);
    }

    @Override
    public double usedShare(long counter) {
        return 0;
    }

    @Override
    public long keepUntil(Place place) {
        return place.counter() / SEQUENCES + Duration.ofDays(2).toMillis();
    }

    /** Ranges of one size that end half used would favour some shards, so the size varies at random. */
    @Override
    public long rangeSize(long wanted) {
        return wanted == 0
                ? 0
                : Math.min(wanted, MAX_RANGE) + ThreadLocalRandom.current().nextInt(800);
    }

    /** Short enough that a range is used up before it ends, although it first waits behind another. */
    @Override
    public long rangeSpan() {
        return 400;
    }

    @Override
    public long rangeEnd(Period period, long reservedAt) {
        return reservedAt + 1000;
    }

    @Override
    public long rangeEndGuard() {
        return 0;
    }
}
