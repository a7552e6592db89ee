package io.github.redisid.core;

import io.github.redisid.ParsedId;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/** {@code yyyyMMdd}, then that day's counter. The number is the ID. */
final class DailyLayout implements IdLayout {

    private final int digits;
    private final long size;
    private final ZoneId zone;
    private volatile Period lastDay = new Period("", 0, 0, 0);

    DailyLayout(int digits, ZoneId zone) {
        this.digits = digits;
        this.size = (long) Math.pow(10, digits);
        this.zone = zone;
    }

    static String fieldOf(LocalDate day) {
        return DateTimeFormatter.BASIC_ISO_DATE.format(day);
    }

    int digits() {
        return digits;
    }

    long capacity() {
        return size - 1;
    }

    @Override
    public String shape() {
        return "daily/" + digits;
    }

    @Override
    public long unit() {
        return 1;
    }

    @Override
    public Period periodAt(long epochMillis) {
        Period day = lastDay;
        if (!day.contains(epochMillis)) {
            day = periodOf(LocalDate.ofInstant(Instant.ofEpochMilli(epochMillis), zone));
            lastDay = day;
        }
        return day;
    }

    private Period periodOf(LocalDate day) {
        String field = fieldOf(day);
        return new Period(
                field, Math.multiplyExact(Long.parseLong(field), size), startOf(day), startOf(day.plusDays(1)));
    }

    private long startOf(LocalDate day) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    @Override
    public long toId(long number) {
        return number;
    }

    @Override
    public int idLength() {
        return 8 + digits;
    }

    @Override
    public ParsedId parse(long id) {
        int date = (int) (id / size);
        if (id % size == 0) {
            throw new IllegalArgumentException("its counter is 0, and a day starts at 1");
        }
        try {
            return new ParsedId(LocalDate.of(date / 10_000, date / 100 % 100, date % 100), null, id % size);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(date + " is not a date", e);
        }
    }

    @Override
    public Place placePast(ParsedId id) {
        return new Place(periodOf(id.day()), id.counter());
    }

    @Override
    public double usedShare(long counter) {
        return Math.min(1.0, (double) counter / capacity());
    }

    @Override
    public long keepUntil(Place place) {
        return place.period().endsAt() + Duration.ofDays(1).toMillis();
    }

    /** At most a hundredth of a jump's margin, so that what a fleet holds in memory stays well within that margin. */
    @Override
    public long rangeSize(long wanted) {
        return Math.min(wanted, size / 10_000);
    }

    @Override
    public long rangeSpan() {
        return 10_000;
    }

    @Override
    public long rangeEnd(Period period, long reservedAt) {
        return period.endsAt();
    }

    /** Long enough that no late timer, garbage collection or clock correction carries a range past midnight. */
    @Override
    public long rangeEndGuard() {
        return 600_000;
    }
}
