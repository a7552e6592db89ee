package io.github.redisid.internal.format;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.YEAR;

import io.github.redisid.ParsedId;
import io.github.redisid.internal.settings.DateField;
import io.github.redisid.internal.settings.IdPattern.Kind;
import io.github.redisid.internal.settings.IdPattern.Part;
import io.github.redisid.internal.support.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads one ID. An {@link IllegalArgumentException} gives the bare cause, from the attempt that got furthest. */
final class PatternReader {

    private final PatternFormat format;
    private final List<Part> parts;
    private final int[] characters;
    private final String[] texts;
    private int furthest = -1;
    private String cause = "";

    PatternReader(PatternFormat format, String id) {
        this.format = format;
        this.parts = format.pattern.parts();
        this.characters = id.codePoints().toArray();
        this.texts = new String[parts.size()];
    }

    ParsedId read() {
        if (!split(0, 0)) {
            throw new IllegalArgumentException(characters.length == 0 ? "it is missing" : cause);
        }
        long counter = 0;
        Map<String, String> values = new HashMap<>();
        Map<ChronoField, Integer> fields = new EnumMap<>(ChronoField.class);
        StringBuilder date = new StringBuilder();
        for (int i = 0; i < texts.length; i++) {
            Part part = parts.get(i);
            if (part.kind() == Kind.COUNTER) {
                counter = Long.parseLong(texts[i]);
                if (texts[i].length() > part.minWidth() && texts[i].startsWith("0")) {
                    throw new IllegalArgumentException("its counter has too many zeros in front");
                }
            } else if (part.kind() == Kind.VALUE) {
                values.put(part.text(), texts[i]);
            } else if (part.kind() == Kind.DATE) {
                fields.put(part.field().unit, valueOf(part.field(), texts[i]));
                date.append(texts[i]);
            }
        }
        LocalDateTime time = timeOf(fields, date.toString());
        if (!fields.containsKey(YEAR)) {
            return new ParsedId(null, null, counter, values);
        }
        boolean hasMonth = fields.containsKey(MONTH_OF_YEAR) || fields.containsKey(DAY_OF_YEAR);
        boolean hasDay = hasMonth && (fields.containsKey(DAY_OF_MONTH) || fields.containsKey(DAY_OF_YEAR));
        LocalDate day = hasDay ? time.toLocalDate() : time.toLocalDate().withDayOfMonth(1);
        Instant instant = hasDay && fields.containsKey(HOUR_OF_DAY)
                ? time.atZone(format.periods.zone).toInstant()
                : null;
        return new ParsedId(day, instant, counter, values);
    }

    /** At most one way succeeds, and separators end the others early. */
    private boolean split(int index, int start) {
        if (index == parts.size()) {
            return start == characters.length || failed(start, "it should end after character " + start);
        }
        Part part = parts.get(index);
        for (int width = 1; width <= part.maxWidth() && fits(part, width - 1, start + width - 1); width++) {
            if (width >= part.minWidth() && split(index + 1, start + width)) {
                texts[index] = new String(characters, start, width);
                return true;
            }
        }
        return false;
    }

    private boolean fits(Part part, int offset, int at) {
        if (at == characters.length) {
            return failed(at, "it is too short");
        }
        int c = characters[at];
        if (part.kind() == Kind.TEXT) {
            int expected = part.text().codePointAt(part.text().offsetByCodePoints(0, offset));
            return c == expected || isNot(at, Text.quote(Character.toString(expected)));
        }
        if (part.kind() == Kind.VALUE) {
            return format.values.allows(part.text(), c) || isNot(at, "allowed in the value " + part.text());
        }
        if (part.text().equals(DateField.MONTH_NAME.letters)) {
            return (c < 128 && Character.isLetter(c)) || isNot(at, "part of a month's name");
        }
        return (c >= '0' && c <= '9') || isNot(at, "a digit");
    }

    private boolean isNot(int at, String expected) {
        return failed(at, "character " + (at + 1) + " is not " + expected);
    }

    private boolean failed(int at, String why) {
        if (at > furthest) {
            furthest = at;
            cause = why;
        }
        return false;
    }

    private static int valueOf(DateField field, String text) {
        return field == DateField.MONTH_NAME
                ? PatternPrinter.MONTHS.indexOf(text) + 1
                : Integer.parseInt(text) + (field == DateField.SHORT_YEAR ? 2000 : 0);
    }

    /** Printing the time again finds 30 February, and fields that contradict each other. */
    private LocalDateTime timeOf(Map<ChronoField, Integer> fields, String printed) {
        // Without a year, the date may be one of a leap year or of another.
        for (int year : new int[] {2000, 2001}) {
            try {
                LocalDateTime time =
                        LocalDate.of(fields.getOrDefault(YEAR, year), 1, 1).atStartOfDay();
                for (DateField field : DateField.values()) {
                    time = time.with(field.unit, fields.getOrDefault(field.unit, time.get(field.unit)));
                }
                StringBuilder again = new StringBuilder();
                for (Part part : parts) {
                    again.append(part.kind() == Kind.DATE ? PatternPrinter.print(part.field(), time) : "");
                }
                if (printed.contentEquals(again)) {
                    return time;
                }
            } catch (DateTimeException e) {
                // Reported below.
            }
        }
        throw new IllegalArgumentException(printed + " is not a date");
    }
}
