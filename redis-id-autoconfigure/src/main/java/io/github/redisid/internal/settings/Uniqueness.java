package io.github.redisid.internal.settings;

import io.github.redisid.internal.settings.IdPattern.Kind;
import io.github.redisid.internal.settings.IdPattern.Part;
import io.github.redisid.internal.settings.TableSettings.Reset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The two rules that keep a pattern from printing one ID twice. */
final class Uniqueness {

    private Uniqueness() {}

    /** A separator is a character that the counter and the date cannot print. */
    static String separators(List<Part> parts, Set<DateField> fields) {
        boolean printsLetters = fields.contains(DateField.MONTH_NAME);
        StringBuilder separators = new StringBuilder();
        StringBuilder between = null;
        for (Part part : parts) {
            if (part.kind() == Kind.TEXT && between != null) {
                between.append(part.text());
            } else if (part.isVariable()) {
                if (between != null) {
                    separators.appendCodePoint(between.codePoints()
                            .filter(c -> !Character.isDigit(c) && !(printsLetters && c < 128 && Character.isLetter(c)))
                            .findFirst()
                            .orElseThrow(() -> new Mistake(
                                    part.at(),
                                    part.at(),
                                    "this part and an earlier one both vary in width, and no separator stands between"
                                            + " them, so 1 and 23 would print as 12 and 3 do",
                                    "-")));
                }
                between = new StringBuilder();
            }
        }
        return separators.toString();
    }

    /** The reset that was asked for, or else the finest that is printed. The date must name each of its periods. */
    static Reset reset(String text, List<Part> parts, Set<DateField> fields, @Nullable Reset asked) {
        boolean dayOfYear = fields.contains(DateField.DAY_OF_YEAR);
        boolean day = dayOfYear || fields.contains(DateField.DAY);
        boolean month = dayOfYear || fields.stream().anyMatch(field -> field.unit == ChronoField.MONTH_OF_YEAR);
        boolean year = fields.stream().anyMatch(field -> field.unit == ChronoField.YEAR);
        Reset reset = asked != null ? asked : day ? Reset.DAY : month ? Reset.MONTH : year ? Reset.YEAR : Reset.NEVER;
        if (reset != Reset.NEVER && !year) {
            throw missing(text, parts, reset, DateField.YEAR);
        }
        if ((reset == Reset.DAY || reset == Reset.MONTH) && !month) {
            throw missing(text, parts, reset, DateField.MONTH);
        }
        if (reset == Reset.DAY && !day) {
            throw missing(text, parts, reset, DateField.DAY);
        }
        return reset;
    }

    /** The field belongs before the first finer one, or else after the last coarser one, or else before the counter. */
    private static Mistake missing(String text, List<Part> parts, Reset reset, DateField field) {
        String reason = ("the counter starts again each " + reset + ", but the " + field + " is not printed")
                        .toLowerCase(Locale.ROOT)
                + ", so IDs would repeat (print it, or set a longer reset, such as never)";
        int at = -1;
        for (Part part : parts) {
            if (part.kind() == Kind.DATE) {
                if (part.field().compareTo(field) > 0) {
                    return new Mistake(part.at(), part.at(), reason, field.letters);
                }
                at = part.at() + part.text().length();
            }
        }
        if (at >= 0) {
            return new Mistake(at, at, reason, field.letters);
        }
        at = text.indexOf("{seq");
        return new Mistake(at, at, reason, "{date:" + field.letters + "}");
    }
}
