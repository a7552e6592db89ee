package io.github.redisid.internal.format;

import io.github.redisid.internal.settings.TableSettings.Reset;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Divides time into the periods of one reset. A period's base is its first day, counted from 1970. */
final class Periods {

    private static final Period ALL = new Period("all", "all time", 0, Long.MIN_VALUE, Long.MAX_VALUE);

    final Reset reset;
    final ZoneId zone;
    private volatile Period latest = Period.NONE;

    Periods(Reset reset, ZoneId zone) {
        this.reset = reset;
        this.zone = zone;
    }

    Period at(long epochMillis) {
        Period period = latest;
        if (!period.contains(epochMillis)) {
            period = on(LocalDate.ofInstant(Instant.ofEpochMilli(epochMillis), zone));
            latest = period;
        }
        return period;
    }

    Period on(LocalDate day) {
        String digits = DateTimeFormatter.BASIC_ISO_DATE.format(reset == Reset.NEVER ? LocalDate.EPOCH : day);
        return switch (reset) {
            case DAY -> period(digits, day.toString(), day);
            case MONTH ->
                period("m" + digits.substring(0, 6), YearMonth.from(day).toString(), day.withDayOfMonth(1));
            case YEAR -> period("y" + digits.substring(0, 4), digits.substring(0, 4), day.withDayOfYear(1));
            case NEVER -> ALL;
        };
    }

    Optional<Period> of(String field) {
        String firstDay = switch (reset) {
            case DAY -> field;
            case MONTH -> field.replace("m", "") + "01";
            case YEAR -> field.replace("y", "") + "0101";
            case NEVER -> "19700101";
        };
        try {
            return Optional.of(on(LocalDate.parse(firstDay, DateTimeFormatter.BASIC_ISO_DATE)))
                    .filter(period -> period.field().equals(field));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    @Nullable
    LocalDate lastDay(Period period) {
        return reset == Reset.NEVER
                ? null
                : next(LocalDate.ofEpochDay(period.base())).minusDays(1);
    }

    /** The day of the period that is nearest to this one. */
    LocalDate clamp(LocalDate day, Period period) {
        LocalDate last = lastDay(period);
        return last == null
                ? day
                : LocalDate.ofEpochDay(Math.max(period.base(), Math.min(day.toEpochDay(), last.toEpochDay())));
    }

    private Period period(String field, String name, LocalDate first) {
        return new Period(field, name, first.toEpochDay(), startOf(first), startOf(next(first)));
    }

    private LocalDate next(LocalDate first) {
        return reset == Reset.DAY ? first.plusDays(1) : first.plusMonths(reset == Reset.MONTH ? 1 : 12);
    }

    private long startOf(LocalDate day) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }
}
