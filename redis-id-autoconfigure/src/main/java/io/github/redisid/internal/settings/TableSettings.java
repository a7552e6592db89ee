package io.github.redisid.internal.settings;

import io.github.redisid.internal.support.Text;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one table.
 *
 * @param digits unused in the {@code millis} layout
 */
public record TableSettings(String name, String prefix, Layout layout, int digits, Mode mode, Strategy recovery) {

    /** The table that always exists. */
    public static final String COMMON = "COMMON";

    public static final int DEFAULT_DIGITS = 8;

    private static final int MAX_NAME_LENGTH = 128;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.:/#$@-]+");

    /** What an ID is made of. */
    public enum Layout {
        DAILY,
        MILLIS
    }

    /** How numbers get from Redis to callers. */
    public enum Mode {
        STRICT,
        BUFFERED
    }

    /** What happens when Redis forgets. */
    public enum Strategy {
        JUMP,
        LEDGER,
        NONE
    }

    public TableSettings with(Strategy other) {
        return new TableSettings(name, prefix, layout, digits, mode, other);
    }

    public static TableSettings defaults(String name) {
        return new TableSettings(name, "", Layout.DAILY, DEFAULT_DIGITS, Mode.STRICT, Strategy.JUMP);
    }

    /** Returns the name, or throws an {@link IllegalArgumentException} that says what is wrong with it. */
    public static String checkName(@Nullable String name) {
        if (name == null
                || name.length() > MAX_NAME_LENGTH
                || !NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(Text.format(
                    "%s is not a table name. Give one name, of 1 to %d letters, digits and _ - . : / # $ @, with no spaces or commas.",
                    Text.quote(name), MAX_NAME_LENGTH));
        }
        return name;
    }

    /** Names that fold to the same text are one table. */
    public static String fold(String name) {
        return name.toUpperCase(Locale.ROOT);
    }
}
