package io.github.redisid.internal.settings;

import io.github.redisid.internal.support.Text;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads one run of letters in a date, and explains those that would mislead. */
final class DateLetters {

    static final Map<String, DateField> FIELDS =
            Stream.of(DateField.values()).collect(Collectors.toUnmodifiableMap(field -> field.letters, field -> field));

    private DateLetters() {}

    /** What was printed before tells a month from a minute. */
    static DateField read(String run, int at, Set<DateField> earlier, boolean followsHour) {
        int length = run.length();
        String year = length == 2 ? "yy" : "yyyy";
        String meant = switch (run.charAt(0)) {
            case 'y', 'u', 'Y' -> year;
            case 'M', 'L' -> followsHour ? "mm" : length >= 3 ? "MMM" : "MM";
            case 'm' -> earlier.contains(DateField.HOUR) ? "mm" : "MM";
            case 'd', 'D' -> length == 3 ? "DDD" : "dd";
            case 'H', 'h', 'k', 'K' -> "HH";
            case 's', 'S' -> earlier.contains(DateField.SECOND) && !run.equals("ss") ? "SSS" : "ss";
            case 'w', 'W', 'Q', 'q' -> "MM";
            case 'T' -> "'T'";
            default -> "";
        };
        DateField field = FIELDS.get(run.replace('u', 'y'));
        if (field != null && field.letters.equals(meant)) {
            return field;
        }
        String reason = switch (run) {
            case "YYYY", "YY" -> "is the year of the week, which is wrong around the new year";
            case "DD" -> "is the day of the year, not of the month";
            case "mm" -> "is the minute, but no hour comes before it";
            case "MM" -> "is the month, but follows the hour";
            case "hh" -> "is the hour from 1 to 12, which comes twice a day";
            case "SS", "SSS" -> "is a fraction of a second, which must be SSS and follow ss";
            default -> "is not one of yyyy, yy, MM, MMM, dd, DDD, HH, mm, ss and SSS, which have a fixed width";
        };
        throw new Mistake(at, at + length, Text.quote(run) + " " + reason, meant);
    }
}
