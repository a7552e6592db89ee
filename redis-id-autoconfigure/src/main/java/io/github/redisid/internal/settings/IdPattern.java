package io.github.redisid.internal.settings;

import io.github.redisid.internal.settings.TableSettings.Reset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pattern whose IDs can be split into their parts in only one way, and which prints enough of the date to tell its
 * periods apart. Together these keep two counters from printing the same text.
 *
 * <p>One part of variable width is measured by what the others leave over. Any further one is found by a separator,
 * which no value may contain except the last value of variable width.
 *
 * @param digits the most that the counter may grow to
 * @param separators one character from between each two parts of variable width
 */
public record IdPattern(
        String text, List<Part> parts, Set<DateField> fields, int digits, Reset reset, String separators) {

    public static final int MAX_DIGITS = 15;
    public static final int MAX_VALUE_LENGTH = 64;

    /** What a part prints. */
    public enum Kind {
        TEXT,
        DATE,
        COUNTER,
        RANDOM,
        VALUE
    }

    /**
     * One stretch of an ID. Widths count code points.
     *
     * @param text the text itself, a date's letters or a value's name
     * @param at where it stands in the pattern
     */
    public record Part(Kind kind, String text, int minWidth, int maxWidth, int at) {

        public boolean isVariable() {
            return minWidth < maxWidth;
        }

        public DateField field() {
            return Objects.requireNonNull(DateLetters.FIELDS.get(text));
        }
    }

    /** Null stands for the default. An {@link InvalidPatternException} says what is wrong. */
    public static IdPattern parse(String text, @Nullable Integer digits, @Nullable Reset reset) {
        return PatternParser.parse(text, digits, reset);
    }

    /** The pattern with the marks of Spring's placeholders removed, and then corrected. */
    public static String withoutPlaceholders(String text) {
        return PatternParser.corrected(text.replace("${", "{"), null, null);
    }

    /** Whether a value, or a scope, may be called so. */
    public static boolean isValueName(String name) {
        return name.matches("(?!(?i:seq|date|random)$)[A-Za-z]\\w{0,31}");
    }
}
