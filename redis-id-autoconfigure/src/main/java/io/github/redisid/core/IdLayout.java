package io.github.redisid.core;

import io.github.redisid.ParsedId;
import java.time.ZoneId;

/**
 * Turns counters into IDs and back. In between lies the <em>number</em>: a period's base plus its counter. The numbers
 * of a range are consecutive, so the code that hands them out knows nothing about layouts.
 */
sealed interface IdLayout permits DailyLayout, MillisLayout {

    static IdLayout of(TableSettings table, ZoneId zone) {
        return switch (table.layout()) {
            case DAILY -> new DailyLayout(table.digits(), zone);
            case MILLIS -> new MillisLayout(zone);
        };
    }

    /** Names the layout and its digits in the index and the state file. */
    String shape();

    /** A counter that is too large for Lua is stored as a multiple of this, and a remainder. */
    long unit();

    Period periodAt(long epochMillis);

    long toId(long number);

    /** The number of digits in an ID. */
    int idLength();

    /** Reads an ID of {@link #idLength} digits; an {@link IllegalArgumentException} says why it is none. */
    ParsedId parse(long id);

    /** Where the counter must stand for later IDs to lie above this one. */
    Place placePast(ParsedId id);

    /** The share of its period's numbers that a counter has used. */
    double usedShare(long counter);

    /** Until when, in epoch milliseconds, an instance must remember that a counter stood there. */
    long keepUntil(Place place);

    /** The size of a buffered range, given the size that demand calls for. */
    long rangeSize(long wanted);

    /** For how many milliseconds of demand a buffered range is sized. */
    long rangeSpan();

    /** When a range reserved at that time may no longer be handed out. */
    long rangeEnd(Period period, long reservedAt);

    /** For how many milliseconds before a range's end every call must read the clock. */
    long rangeEndGuard();
}
