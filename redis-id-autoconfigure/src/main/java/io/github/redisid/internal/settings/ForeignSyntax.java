package io.github.redisid.internal.settings;

import io.github.redisid.internal.support.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spots the notation of other tools, which would otherwise be printed as it stands in every ID. */
final class ForeignSyntax {

    private record Rule(Pattern shape, String origin, Function<MatchResult, String> ours) {
        Rule(String shape, String origin, Function<MatchResult, String> ours) {
            this(Pattern.compile(shape), origin, ours);
        }
    }

    private static final Map<String, String> ODOO = Map.of(
            "year", "yyyy", "y", "yy", "month", "MM", "day", "dd", "doy", "DDD", "h24", "HH", "h12", "HH", "min", "mm",
            "sec", "ss");
    private static final Map<String, String> STRFTIME =
            Map.of("Y", "yyyy", "y", "yy", "m", "MM", "d", "dd", "H", "HH", "M", "mm", "S", "ss");

    private static final List<Rule> RULES = List.of(
            new Rule("%\\((?:range_|current_)?(\\w+)\\)s", "Odoo", m -> date(ODOO.getOrDefault(m.group(1), "MM"))),
            new Rule("(?:%[YymdHMS]){2,}|%[Yy]", "strftime", m -> date(fromStrftime(m.group()))),
            new Rule(
                    "%0?(\\d{0,2})d",
                    "String.format", m -> m.group(1).isEmpty() ? "{seq}" : "{seq:" + m.group(1) + "}"),
            new Rule(
                    "(?:\\.+(?:YYYY|YY|MM|DD)(?=\\.))+\\.",
                    "ERPNext",
                    m -> date(m.group().replace(".", ""))),
            new Rule("\\.?(#{3,})", "ERPNext", m -> "{seq:" + m.group(1).length() + "}"),
            new Rule("(?i)(?:yyyy|yy(?=mm))(?:mm|dd|hh|ss)*", "a date without braces", m -> date(m.group())),
            new Rule("\\{\\{((?i:seq|date|random)(?::[^{}]*)?)}}", "a template", m -> "{" + m.group(1) + "}"));

    private ForeignSyntax() {}

    /** Looks at one place outside the pattern's parts. */
    static void refuse(String pattern, int at) {
        for (Rule rule : RULES) {
            Matcher found = rule.shape.matcher(pattern).region(at, pattern.length());
            if (found.lookingAt()) {
                String reason = Text.quote(found.group()) + " is the notation of " + rule.origin;
                throw new Mistake(
                        at, found.end(), reason + ", and would be printed as it stands", rule.ours.apply(found));
            }
        }
    }

    private static String fromStrftime(String codes) {
        return Pattern.compile("%(.)").matcher(codes).replaceAll(code -> STRFTIME.getOrDefault(code.group(1), ""));
    }

    private static String date(String letters) {
        return "{date:" + letters + "}";
    }
}
