package io.github.redisid.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.ParsedId;
import io.github.redisid.internal.settings.IdPattern;
import io.github.redisid.internal.settings.InvalidPatternException;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.settings.TableSettings.Reset;
import io.github.redisid.support.TestClock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Whatever is accepted prints distinct IDs, and reads back. The oracle prints with the JDK's formatters. Values, dates and
 * counters come from small sets that are made to be mistaken for each other.
 */
@Isolated("changes the default locale")
class PatternPropertyTest {

    private static final List<String> TOKENS = List.of(
            "-",
            "-",
            "-",
            "x",
            "1",
            "0",
            "单",
            "{a}",
            "{a}",
            "{b}",
            "{b}",
            "{a:2}",
            "{b:2}",
            "{c:1}",
            "{random:1}",
            "{date:yyyy}",
            "{date:yy}",
            "{date:yyMM}",
            "{date:yyyyMMdd}",
            "{date:yyMMdd}",
            "{date:yyDDD}",
            "{date:MM}",
            "{date:dd}",
            "{date:MMM}",
            "{date:HHmm}",
            "{date:HHmmssSSS}",
            "{date:YYYY}",
            "{date:yyMd}",
            "{date:yyww}",
            "{date:yymmdd}",
            "{date:yyMMMM}");
    private static final List<String> VALUES =
            List.of("1", "01", "11", "0", "-", "1-", "-1", "1-1", "x", "X", "1x", "X1", " 1", "i", "I", "😀");
    private static final List<Long> COUNTERS = List.of(1L, 2L, 10L, 11L, 101L, 111L, 999L, 1000L, 1001L, 1111L, 11111L);
    private static final List<String> ZONES =
            List.of("UTC", "Europe/Berlin", "America/St_Johns", "America/Sao_Paulo", "Pacific/Apia", "Asia/Kathmandu");
    private static final List<String> LOCALES =
            List.of("en-US", "tr-TR", "ar-EG-u-nu-arab", "th-TH-u-ca-buddhist-nu-thai");

    /** New years, changes of the clocks (one back across midnight), a skipped day, and dates that look alike. */
    private static final List<String> MOMENTS = List.of(
            "2026-12-31T23:59:59.999Z",
            "2027-01-01T00:00:00Z",
            "2027-12-31T12:00:00Z",
            "2028-02-29T12:00:00Z",
            "2027-01-11T12:00:00Z",
            "2027-11-01T12:00:00Z",
            "2127-01-11T12:00:00Z",
            "2001-01-11T12:00:00Z",
            "2027-10-31T00:30:00Z",
            "2027-03-28T01:00:00Z",
            "2010-11-07T02:30:30Z",
            "2017-10-15T03:00:00Z",
            "2011-12-30T10:00:00Z");

    private final Random random = new Random(20270102);
    private int printed;
    private int longs;

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Test
    void whateverIsAcceptedIsUniqueAndReadsBack() {
        Locale original = Locale.getDefault();
        try {
            for (int i = 0; i < 1000; i++) {
                Locale.setDefault(Locale.forLanguageTag(any(LOCALES)));
                List<String> tokens = new ArrayList<>(Stream.generate(() -> any(TOKENS))
                        .limit(random.nextInt(6))
                        .toList());
                tokens.add(any(List.of("{seq}", "{seq:1}", "{seq:2}", "{seq:3}", "{seq:4}")));
                Collections.shuffle(tokens, random);
                check(
                        tokens,
                        random.nextBoolean() ? null : 5,
                        random.nextBoolean() ? null : any(Arrays.asList(Reset.values())));
            }
        } finally {
            Locale.setDefault(original);
        }
        assertThat(printed).isGreaterThan(50_000);
        assertThat(longs).isGreaterThan(10_000);
    }

    private void check(List<String> tokens, @Nullable Integer digits, @Nullable Reset reset) {
        String text = String.join("", tokens);
        IdPattern pattern;
        try {
            pattern = IdPattern.parse(text, digits, reset);
        } catch (InvalidPatternException refused) {
            assertThat(IdPattern.parse(refused.corrected, digits, reset).text()).isNotEqualTo(text);
            return;
        }
        List<String> names = Stream.of("a", "b", "c")
                .filter(name -> text.contains("{" + name))
                .toList();
        List<String> scope =
                names.stream().filter(name -> random.nextInt(4) > 0).toList();
        ZoneId zone = ZoneId.of(any(ZONES));
        TestClock clock = new TestClock(Instant.EPOCH);
        IdFormat format = IdFormat.of(TableSettings.defaults("T").with(pattern, scope), zone, clock);
        Map<String, List<Object>> ownersById = new HashMap<>();
        Map<Long, List<Object>> ownersByLong = new HashMap<>();
        for (int i = 0; i < 60; i++) {
            Instant instant = Instant.parse(any(MOMENTS)).plusSeconds(1800L * random.nextInt(-1, 2));
            clock.advance(Duration.between(clock.instant(), instant));
            ZonedDateTime now = instant.atZone(zone);
            LocalDate chosen =
                    random.nextInt(4) == 0 ? LocalDate.parse(any(MOMENTS).substring(0, 10)) : null;
            Map<String, Object> values = new TreeMap<>();
            names.forEach(name -> values.put(name, any(VALUES)));
            IdPrinter printer;
            try {
                printer = format.printer(values, chosen == null && now.getYear() > 2099 ? now.toLocalDate() : chosen);
            } catch (IllegalArgumentException refused) {
                continue;
            }
            Period period = chosen != null ? format.periodOn(chosen) : format.periodAt(clock.millis());
            // In the hour that St John's repeated across midnight, the new day has begun and the clock says otherwise.
            boolean isClamped = chosen == null
                    && (!period.contains(clock.millis()) || !period.equals(format.periodOn(now.toLocalDate())));
            LocalDate day = chosen != null ? chosen : now.toLocalDate();
            for (long counter : COUNTERS.stream()
                    .filter(n -> n <= format.capacity() && random.nextBoolean())
                    .toList()) {
                String id = printer.toText(period, counter);
                String context = text + " " + pattern.reset() + " " + values + " " + now + " " + chosen + " " + id;
                List<Object> owner = List.of(period.field(), printer.scope(), counter);
                assertThat(ownersById.computeIfAbsent(id.toUpperCase(Locale.ROOT), unused -> owner))
                        .as(context)
                        .isEqualTo(owner);

                Map<String, String> shown = new HashMap<>();
                String expected = oracle(tokens, day, now, values, counter, shown);
                if (!isClamped) {
                    assertThat(id).as(context).matches(expected);
                    assertThat(period.field()).as(context).isEqualTo(field(pattern.reset(), day));
                }
                ParsedId parsed = format.parse(id);
                assertThat(parsed.values()).as(context).isEqualTo(shown);
                assertThat(format.locate(id, Map.of()))
                        .as(context)
                        .isEqualTo(new Located(printer.scope(), new CounterPosition(period, counter)));
                printed++;

                if (isLong(printer)) {
                    long number = printer.toLong(period, counter);
                    assertThat(ownersByLong.computeIfAbsent(number, unused -> owner))
                            .as(context)
                            .isEqualTo(owner);
                    String padded = String.format(Locale.ROOT, "%0" + id.length() + "d", number);
                    assertThat(padded).as(context).matches(isClamped ? "\\d+" : expected);
                    longs++;
                }
            }
        }
    }

    private static boolean isLong(IdPrinter printer) {
        try {
            printer.requireLong();
            return true;
        } catch (IllegalArgumentException refused) {
            return false;
        }
    }

    private static String field(Reset reset, LocalDate day) {
        String letters = List.of("yyyyMMdd", "'m'yyyyMM", "'y'yyyy", "'all'")
                .get(Arrays.asList(Reset.values()).indexOf(reset));
        return DateTimeFormatter.ofPattern(letters, Locale.US).format(day);
    }

    /** A regular expression for the ID. Also notes each value as it is shown. */
    private static String oracle(
            List<String> tokens,
            LocalDate day,
            ZonedDateTime now,
            Map<String, Object> values,
            long counter,
            Map<String, String> shown) {
        StringBuilder expected = new StringBuilder();
        for (String token : tokens) {
            String[] words = token.replaceAll("[{}]", "").split(":", -1);
            String text = token;
            if (words[0].equals("date")) {
                text = DateTimeFormatter.ofPattern(words[1], Locale.US).format(day.atTime(now.toLocalTime()));
            } else if (token.startsWith("{")) {
                text = words[0].equals("seq")
                        ? Long.toString(counter)
                        : String.valueOf(values.get(words[0])).strip();
                int width = words.length == 1 ? 0 : Integer.parseInt(words[1]);
                text = "0".repeat(Math.max(0, width - text.codePointCount(0, text.length()))) + text;
                if (values.containsKey(words[0])) {
                    shown.put(words[0], text);
                }
            }
            expected.append(words[0].equals("random") ? "\\d" : Pattern.quote(text));
        }
        return expected.toString();
    }
}
