package io.github.redisid.internal.support;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts values into messages. */
public final class Text {

    private static final int MAX_QUOTED = 140;
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]");

    private Text() {}

    /** Digits and separators stay the same in every locale, so that logs can be searched. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static String format(String format, @Nullable Object... values) {
        return String.format(Locale.ROOT, format, values);
    }

    /** Untrusted text, shortened and with line breaks and other invisible characters spelt out. */
    public static String quote(@Nullable String text) {
        if (text == null) {
            return "null";
        }
        String shown = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
        return '"'
                + INVISIBLE
                        .matcher(shown)
                        .replaceAll(c -> format("<U+%04X>", c.group().codePointAt(0)))
                + '"';
    }
}
