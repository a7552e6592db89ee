package io.github.redisid.internal.format;

import io.github.redisid.ParsedId;
import io.github.redisid.internal.settings.TableSettings;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one table's counter values into IDs and back, and says which counter serves which time. */
public interface IdFormat {

    static IdFormat of(TableSettings table, ZoneId zone) {
        return switch (table.layout()) {
            case DAILY -> new DailyFormat(table, zone);
            case MILLIS -> new MillisFormat(table, zone);
        };
    }

    /** Names the layout and its digits in the index and the state file. */
    String shape();

    CounterType counterType();

    /** The most digits of the counter. */
    int digits();

    /** The highest value of the counter. */
    long capacity();

    Period periodAt(long epochMillis);

    /** The period with that {@link Period#field}, if this format has one. */
    Optional<Period> periodOf(String field);

    /** Until when, in epoch milliseconds, an instance must remember that a counter stood there. */
    long keepUntil(CounterPosition position);

    RangePolicy rangePolicy();

    String toText(Period period, long counter);

    long toLong(Period period, long counter);

    /** Reads an ID; an {@link IllegalArgumentException} says why it is none. */
    ParsedId parse(@Nullable String id);

    /** Where the counter must stand for later IDs to lie above this one. */
    CounterPosition positionAfter(@Nullable String id);

    /** A counter's value for a log line. */
    String describe(CounterPosition position);
}
