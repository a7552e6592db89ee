package io.github.redisid.internal.format;

import io.github.redisid.ParsedId;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.support.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code yyyyMMdd}, then that day's counter. */
final class DailyFormat implements IdFormat {

    private static final long DAY = Duration.ofDays(1).toMillis();

    private final int digits;
    private final long size;
    private final ZoneId zone;
    private final DigitText text;
    private volatile Period lastDay = Period.NONE;

    DailyFormat(TableSettings table, ZoneId zone) {
        this.digits = table.digits();
        this.size = (long) Math.pow(10, digits);
        this.zone = zone;
        this.text = new DigitText(table, 8 + digits);
    }

    @Override
    public String shape() {
        return "daily/" + digits;
    }

    @Override
    public CounterType counterType() {
        return CounterType.COUNT;
    }

    @Override
    public int digits() {
        return digits;
    }

    @Override
    public long capacity() {
        return size - 1;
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

    @Override
    public Optional<Period> periodOf(String field) {
        try {
            return Optional.of(periodOf(LocalDate.parse(field, DateTimeFormatter.BASIC_ISO_DATE)));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private Period periodOf(LocalDate day) {
        String field = DateTimeFormatter.BASIC_ISO_DATE.format(day);
        long base = Math.multiplyExact(Long.parseLong(field), size);
        return new Period(field, day.toString(), base, startOf(day), startOf(day.plusDays(1)));
    }

    private long startOf(LocalDate day) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    @Override
    public long keepUntil(CounterPosition position) {
        return position.period().endsAt() + DAY;
    }

    /** The guard is long enough that no late timer, garbage collection or clock correction carries a range past midnight. */
    @Override
    public RangePolicy rangePolicy() {
        return new RangePolicy(10_000, size / 10_000, 0, 2 * DAY, 600_000);
    }

    @Override
    public String toText(Period period, long counter) {
        return text.write(toLong(period, counter));
    }

    @Override
    public long toLong(Period period, long counter) {
        return period.base() + counter;
    }

    @Override
    public ParsedId parse(@Nullable String id) {
        return text.read(id, this::parse);
    }

    private ParsedId parse(long id) {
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
    public CounterPosition positionAfter(@Nullable String id) {
        ParsedId parsed = parse(id);
        return new CounterPosition(periodOf(parsed.day()), parsed.counter());
    }

    @Override
    public String describe(CounterPosition position) {
        return Text.format("%,d", position.counter());
    }
}
