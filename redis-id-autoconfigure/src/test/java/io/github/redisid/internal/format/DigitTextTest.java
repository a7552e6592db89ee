package io.github.redisid.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisid.ParsedId;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.settings.TableSettings.Layout;
import io.github.redisid.internal.settings.TableSettings.Mode;
import io.github.redisid.internal.settings.TableSettings.Strategy;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigitTextTest {

    private static IdFormat text(String prefix, Layout layout, int digits) {
        return IdFormat.of(
                new TableSettings("ORDER", prefix, layout, digits, Mode.STRICT, Strategy.JUMP),
                ZoneId.of("America/New_York"),
                Clock.systemUTC());
    }

    @Test
    void whatIsWrittenReadsBack() {
        Random random = new Random(1);
        for (int digits = 4; digits <= 11; digits++) {
            long size = (long) Math.pow(10, digits);
            String prefix = List.of("", "INV-", "7", "单").get(digits % 4);
            IdFormat text = text(prefix, Layout.DAILY, digits);
            for (int i = 0; i < 300; i++) {
                LocalDate day = LocalDate.ofEpochDay(random.nextInt(100_000));
                long near = random.nextLong(1, size - 1100);
                for (long counter : new long[] {near, near + 1, near + 999, near + 1000, near, 1, size - 1}) {
                    String field = DateTimeFormatter.BASIC_ISO_DATE.format(day);
                    long id = Long.parseLong(field) * size + counter;
                    assertThat(text.printer(Map.of(), null)
                                    .toText(text.periodOf(field).orElseThrow(), counter))
                            .isEqualTo(prefix + id);
                    assertThat(text.parse(prefix + id))
                            .isEqualTo(new ParsedId(day, null, counter))
                            .isEqualTo(text.parse(Long.toString(id)));
                }
            }
        }
    }

    @Test
    void aMillisIdHasAnInstantAndItsDayInTheZone() {
        assertThat(text("", Layout.MILLIS, 8).parse("1564444800123000417"))
                .isEqualTo(new ParsedId(LocalDate.of(2019, 7, 29), Instant.parse("2019-07-30T00:00:00.123Z"), 41));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DAILY  |                       | it is missing
            DAILY  | 201907300000004       | it has 15 digits
            DAILY  | 20190730000000041     | it has 17 digits
            DAILY  | '2019073000000041 '   | character 17 is not a digit
            DAILY  | +019073000000041      | character 1 is not a digit
            DAILY  | ２019073000000041     | character 1 is not a digit
            DAILY  | 2.01907E+15           | character 2 is not a digit
            DAILY  | 2019023000000041      | 20190230 is not a date
            DAILY  | 2019073000000000      | its counter is 0
            MILLIS | 0564444800123000417   | it starts with 0
            MILLIS | 9999999999999999999   | does not fit a long
            MILLIS | 9200000000000000000   | past the end of this layout
            """)
    void aBadIdIsExplained(Layout layout, String id, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> text("", layout, 8).parse(id))
                .withMessageContainingAll(String.valueOf(id), "table ORDER", cause, "Pass the whole ID");
    }

    @Test
    void aHostileIdCannotForgeOrFloodALogLine() {
        assertThatThrownBy(() -> text("", Layout.DAILY, 8).parse("1\nERROR forged" + "x".repeat(100_000)))
                .message()
                .contains("1<U+000A>ERROR")
                .doesNotContain("\n")
                .hasSizeLessThan(400);
    }
}
