package io.github.redisid.autoconfigure;

import static io.github.redisid.autoconfigure.InvalidSetupException.ofSetting;

import io.github.redisid.autoconfigure.RedisIdProperties.Table;
import io.github.redisid.internal.settings.IdPattern;
import io.github.redisid.internal.settings.IdPattern.Kind;
import io.github.redisid.internal.settings.IdPattern.Part;
import io.github.redisid.internal.settings.InvalidPatternException;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.settings.TableSettings.Layout;
import io.github.redisid.internal.settings.TableSettings.Mode;
import io.github.redisid.internal.settings.TableSettings.Reset;
import io.github.redisid.internal.settings.TableSettings.Strategy;
import io.github.redisid.internal.support.Text;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks a table's pattern together with the settings that bear on it. */
final class PatternCheck {

    private PatternCheck() {}

    static TableSettings table(String name, String text, Table table) {
        String setting = "tables[" + name + "].";
        if (table.prefix() != null && !table.prefix().isEmpty()) {
            String joined = table.prefix().replace("{", "{{").replace("}", "}}") + text;
            throw ofSetting(
                    setting + "prefix",
                    table.prefix(),
                    "does not go with a pattern",
                    "Remove it or set it to \"\", and write the pattern as \""
                            + (text.startsWith(table.prefix()) ? text : joined) + "\".");
        }
        if (table.layout() != null && table.layout() != Layout.PATTERN) {
            throw ofSetting(
                    setting + "layout", word(table.layout()), "does not go with a pattern", "Remove one of the two.");
        }
        IdPattern pattern;
        try {
            pattern = IdPattern.parse(text, digits(setting, table.digits()), table.reset());
        } catch (InvalidPatternException e) {
            throw new InvalidSetupException(
                    RedisIdProperties.PREFIX + "." + setting + "pattern is " + Text.quote(text) + ", which " + e.problem
                            + ".",
                    "Write \"" + e.corrected + "\".");
        }
        Mode mode = Objects.requireNonNullElse(table.mode(), Mode.STRICT);
        Strategy recovery = Objects.requireNonNullElse(table.recovery(), Strategy.JUMP);
        return new TableSettings(name, "", Layout.PATTERN, pattern.digits(), mode, recovery)
                .with(pattern, scope(setting + "scope", table.scope(), pattern));
    }

    static void requireNoPatternSettings(String name, Table table) {
        String setting = "tables[" + name + "].";
        String fix =
                "Remove it, or give the table a pattern in place of any prefix and layout, such as \"{date:yyyyMMdd}{seq:8}\".";
        if (table.layout() == Layout.PATTERN) {
            throw ofSetting(setting + "layout", "pattern", "needs a pattern", fix);
        }
        if (table.reset() != null && (table.reset() != Reset.DAY || table.layout() == Layout.MILLIS)) {
            throw ofSetting(setting + "reset", word(table.reset()), "needs a pattern", fix);
        }
        if (table.scope() != null && !table.scope().isEmpty()) {
            throw ofSetting(setting + "scope", String.join(",", table.scope()), "needs a pattern", fix);
        }
    }

    private static @Nullable Integer digits(String setting, @Nullable BigDecimal digits) {
        if (digits == null) {
            return null;
        }
        return IntStream.rangeClosed(1, IdPattern.MAX_DIGITS)
                .filter(allowed -> digits.compareTo(BigDecimal.valueOf(allowed)) == 0)
                .findAny()
                .orElseThrow(() -> ofSetting(
                        setting + "digits",
                        digits,
                        "is not a whole number between 1 and " + IdPattern.MAX_DIGITS,
                        "Write the most digits that the counter may grow to."));
    }

    private static List<String> scope(String setting, @Nullable List<String> given, IdPattern pattern) {
        List<String> names = given == null ? List.of() : given;
        String all = String.join(",", names);
        if (names.size() > TableSettings.MAX_SCOPE_NAMES
                || names.stream().map(TableSettings::fold).distinct().count() < names.size()
                || !names.stream().allMatch(IdPattern::isValueName)) {
            throw ofSetting(
                    setting,
                    all,
                    "is not a list of up to " + TableSettings.MAX_SCOPE_NAMES + " different names of values",
                    "Write names without braces, such as warehouse or [tenant, warehouse]. A name is 1 to 32 ASCII letters,"
                            + " digits and _, and starts with a letter. For a counter per day, month or year, use reset.");
        }
        for (Part part : pattern.parts()) {
            if (part.kind() == Kind.VALUE
                    && !names.contains(part.text())
                    && names.stream().anyMatch(part.text()::equalsIgnoreCase)) {
                throw ofSetting(
                        setting, all, "differs from the pattern in letter case", "Write " + part.text() + " in both.");
            }
        }
        return names;
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
