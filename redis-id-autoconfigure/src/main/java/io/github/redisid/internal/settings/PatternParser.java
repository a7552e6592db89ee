package io.github.redisid.internal.settings;

import io.github.redisid.internal.settings.IdPattern.Kind;
import io.github.redisid.internal.settings.IdPattern.Part;
import io.github.redisid.internal.settings.TableSettings.Reset;
import io.github.redisid.internal.support.Text;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits a pattern into parts. Each mistake carries its own repair, and repairs are repeated until the pattern is right. */
final class PatternParser {

    private static final int MAX_LENGTH = 200;
    private static final int MAX_REPAIRS = 30;
    private static final int MAX_RANDOM_DIGITS = 18;
    private static final String EXAMPLE = "SO-{date:yyyyMMdd}-{seq:4}";
    private static final Pattern TOKEN = Pattern.compile("(?s)\\{\\{|}}|\\{([^{}:]*)(?::([^{}]*))?}|.");
    private static final Pattern DATE_TOKEN = Pattern.compile("(?s)([A-Za-z])\\1*|'([^']+)'|.");
    private static final Pattern BARE_DATE = Pattern.compile("(?i)(?:yy|mm|dd|hh|ss)(?:yy|mm|dd|hh|sss?|[-/.:])*");
    private static final Pattern COUNTER_WORD =
            Pattern.compile("(?i)#+|0+|n+|seq(?:uence|no)?\\d*|serial|counter|num(?:ber)?");

    private final String text;
    private final @Nullable Integer digits;
    private final List<Part> parts = new ArrayList<>();
    private final Set<DateField> fields = EnumSet.noneOf(DateField.class);
    private @Nullable Part counter;

    private PatternParser(String text, @Nullable Integer digits) {
        this.text = text;
        this.digits = digits;
    }

    static IdPattern parse(String text, @Nullable Integer digits, @Nullable Reset reset) {
        try {
            return new PatternParser(text, digits).read(reset);
        } catch (Mistake mistake) {
            throw new InvalidPatternException(
                    "is wrong at character " + (mistake.start + 1) + ": " + mistake.getMessage(),
                    corrected(text, digits, reset));
        }
    }

    static String corrected(String text, @Nullable Integer digits, @Nullable Reset reset) {
        String attempt = text;
        for (int i = 0; i < MAX_REPAIRS; i++) {
            try {
                return new PatternParser(attempt, digits).read(reset).text();
            } catch (Mistake mistake) {
                attempt = mistake.repair(attempt);
            }
        }
        return digits == null ? EXAMPLE : EXAMPLE.replace(":4", ":" + digits);
    }

    private IdPattern read(@Nullable Reset reset) {
        if (text.length() > MAX_LENGTH) {
            throw new Mistake(MAX_LENGTH, text.length(), "a pattern has at most " + MAX_LENGTH + " characters", "");
        }
        Matcher invisible = Pattern.compile("\\p{C}").matcher(text);
        if (invisible.find()) {
            throw new Mistake(invisible.start(), invisible.end(), Text.quote(invisible.group()) + " is invisible", "");
        }
        Matcher token = TOKEN.matcher(text);
        while (token.find()) {
            ForeignSyntax.refuse(text, token.start());
            String found = token.group();
            if (token.group(1) != null) {
                addPart(token);
            } else if (found.equals("{") || found.equals("}")) {
                throw loneBrace(token.start());
            } else {
                addText(found.equals("{{") || found.equals("}}") ? found.substring(1) : found, token.start());
            }
        }
        if (counter == null) {
            throw noCounter();
        }
        String separators = Uniqueness.separators(parts, fields);
        Reset checked = Uniqueness.reset(text, parts, fields, reset);
        return new IdPattern(text, List.copyOf(parts), Set.copyOf(fields), counter.maxWidth(), checked, separators);
    }

    private Mistake loneBrace(int at) {
        String reason = "this brace has no partner (to print a brace, write it twice)";
        Matcher open = Pattern.compile("\\{(?:date:[A-Za-z]+|\\w+:\\d+|seq)").matcher(text);
        return open.region(at, text.length()).lookingAt()
                ? new Mistake(at, open.end(), reason, open.group() + "}")
                : new Mistake(at, at, reason, text.substring(at, at + 1));
    }

    private Mistake noCounter() {
        String reason = "it has no counter, such as {seq:4}";
        for (Part part : parts) {
            if (part.kind() == Kind.VALUE && COUNTER_WORD.matcher(part.text()).matches()) {
                return new Mistake(part.at(), part.at() + 1 + part.text().length(), reason, "{seq");
            }
        }
        return new Mistake(text.length(), text.length(), reason, "{seq:4}");
    }

    private void addText(String character, int at) {
        int width = character.codePointCount(0, character.length());
        parts.add(new Part(Kind.TEXT, character, width, width, at));
    }

    private void addPart(Matcher token) {
        String name = token.group(1);
        String argument = token.group(2);
        String word = name.strip().toLowerCase(Locale.ROOT);
        if (!word.equals(name) && List.of("seq", "date", "random").contains(word)) {
            throw new Mistake(token.start(1), token.end(1), word + " is written in lower case, without spaces", word);
        }
        switch (name) {
            case "seq" -> addCounter(token);
            case "date" -> {
                if (argument == null || argument.isBlank()) {
                    throw wrong(token, "does not say how to print the date", "{date:yyyyMMdd}");
                }
                addDate(token.start(2), token.end(2));
            }
            case "random" -> {
                int width = width(token, MAX_RANDOM_DIGITS);
                parts.add(new Part(Kind.RANDOM, name, width, width, token.start()));
            }
            default -> addValue(token);
        }
    }

    private void addCounter(Matcher token) {
        if (counter != null) {
            throw wrong(token, "is a second counter, and a pattern has exactly one", "");
        }
        boolean isPadded = token.group(2) != null;
        int padding = isPadded ? width(token, IdPattern.MAX_DIGITS) : 1;
        int most = Objects.requireNonNullElse(digits, isPadded ? padding : TableSettings.DEFAULT_DIGITS);
        if (most < padding) {
            throw wrong(token, "pads to more than the table's digits, " + most, "{seq:" + most + "}");
        }
        counter = new Part(Kind.COUNTER, "seq", padding, most, token.start());
        parts.add(counter);
    }

    private void addDate(int start, int end) {
        Matcher token = DATE_TOKEN.matcher(text).region(start, end);
        DateField previous = null;
        while (token.find()) {
            if (token.group(1) != null) {
                previous = DateLetters.read(token.group(), token.start(), fields, previous == DateField.HOUR);
                fields.add(previous);
                int width = previous.letters.length();
                parts.add(new Part(Kind.DATE, previous.letters, width, width, token.start()));
            } else if ("'[]#%".contains(token.group())
                    || (token.start() == start && token.group().isBlank())) {
                throw wrong(token, "has no meaning here in a date", "");
            } else {
                addText(Objects.requireNonNullElse(token.group(2), token.group()), token.start());
            }
        }
    }

    private void addValue(Matcher token) {
        String name = token.group(1);
        String whole = token.group().substring(1, token.group().length() - 1);
        if (BARE_DATE.matcher(whole).matches()) {
            throw wrong(token, "looks like a date, but would be a value of that name", "{date:" + whole + "}");
        }
        if (whole.matches("#+|0*|\\d\\d?")) {
            String padding = whole.matches("#+|00+") ? ":" + whole.length() : whole.matches("0?") ? "" : ":" + whole;
            throw wrong(token, "has no name", counter == null ? "{seq" + padding + "}" : "{value}");
        }
        if (!IdPattern.isValueName(name)) {
            String plain = name.replaceAll("\\W", "");
            throw new Mistake(
                    token.start(1),
                    token.end(1),
                    Text.quote(name)
                            + " is not a name of 1 to 32 ASCII letters, digits and _ that starts with a letter",
                    IdPattern.isValueName(plain) ? plain : "value");
        }
        if (token.group(2) != null && BARE_DATE.matcher(token.group(2)).matches()) {
            throw wrong(token, "has a date's letters, but is not called date", "{date:" + token.group(2) + "}");
        }
        int min = token.group(2) == null ? 1 : width(token, IdPattern.MAX_VALUE_LENGTH);
        int max = token.group(2) == null ? IdPattern.MAX_VALUE_LENGTH : min;
        if (parts.stream()
                .anyMatch(part -> part.kind() == Kind.VALUE && part.text().equalsIgnoreCase(name))) {
            throw wrong(token, "prints a value for the second time", "");
        }
        parts.add(new Part(Kind.VALUE, name, min, max, token.start()));
    }

    private static int width(Matcher token, int most) {
        String typed = Objects.requireNonNullElse(token.group(2), "");
        String number = typed.replaceAll("\\D", "").replaceFirst("^0+", "");
        int meant = typed.matches("#+|0{2,}1?")
                ? typed.length()
                : number.matches("\\d{1,9}") ? Integer.parseInt(number) : 4;
        int width = Math.min(meant, most);
        if (!typed.equals(Integer.toString(width))) {
            throw wrong(
                    token,
                    "needs a width from 1 to " + most + ", as a plain number",
                    "{" + token.group(1) + ":" + width + "}");
        }
        return width;
    }

    private static Mistake wrong(Matcher token, String reason, String replacement) {
        return new Mistake(token.start(), token.end(), Text.quote(token.group()) + " " + reason, replacement);
    }
}
