package io.github.redisid.autoconfigure;

import static io.github.redisid.autoconfigure.Sources.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.settings.TableSettings.Reset;
import io.github.redisid.internal.settings.TableSettings.Strategy;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Patterns as people type them. In the tables here, {@code ;;} is a line break. */
class PatternSettingsTest {

    private static final String LEDGER = "redis-id.recovery.strategy: ledger";

    private static TableSettings table(String format, String text) throws IOException {
        return read(Sources.of("yml", LEDGER), Sources.of(format, text))
                .tables()
                .get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            yml        | redis-id.tables.A: { pattern: "{shop}-{date:yyMM}{seq:4}", digits: 6, reset: year, scope: [tenant, shop] }
            yml        | redis-id.tables: [{ name: A, pattern: "{shop}-{date:yyMM}{seq:4}", digits: 6, reset: YEAR, scope: "shop, tenant" }]
            yml        | p: "{shop}-{date:yyMM}{seq:4}";;redis-id.tables.A: { pattern: "${p}", digits: 6, reset: year, scope: [shop, tenant], prefix: "" }
            properties | redis-id.tables.A.pattern={shop}-{date:yyMM}{seq:4} ;;redis-id.tables.A.digits=6;;redis-id.tables.A.reset=year;;redis-id.tables.A.scope=tenant,shop
            env        | REDISID_TABLES_A_PATTERN={shop}-{date:yyMM}{seq:4};;REDISID_TABLES_A_DIGITS=6;;REDISID_TABLES_A_RESET=year;;REDISID_TABLES_A_SCOPE=tenant,shop
            env        | REDISID_TABLES_A_PATTERN={shop}-{date:yyMM}{seq:4};;REDISID_TABLES_A_DIGITS=6;;REDISID_TABLES_A_RESET=year;;REDISID_TABLES_A_SCOPE_0=tenant;;REDISID_TABLES_A_SCOPE_1=shop
            """)
    void everySourceGivesTheSameTable(String format, String text) throws IOException {
        assertThat(table(format, text))
                .extracting("name", "pattern.text", "digits", "reset", "scope")
                .containsExactly("A", "{shop}-{date:yyMM}{seq:4}", 6, Reset.YEAR, List.of("shop", "tenant"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SO-${date}-{seq:4}               | 4  | placeholders          | SO-{date:yyyyMMdd}-{seq:4}
            SO-${date:yyMMdd}-${seq:4}       | 4  | placeholders          | SO-{date:yyMMdd}-{seq:4}
            DN-${shop}-{seq:4}               | 4  | placeholders          | DN-{shop}-{seq:4}
            SO-%04d                          | 4  | String.format         | SO-{seq:4}
            SO-%Y%m%d-{seq:4}                | 4  | strftime              | SO-{date:yyyyMMdd}-{seq:4}
            SO-{SEQ:4}                       | 5  | lower case            | SO-{seq:4}
            SO-{seq:0004}                    | 4  | plain number          | SO-{seq:4}
            SO-{seq:00000}                   | 4  | plain number          | SO-{seq:5}
            SO-{seq:16}                      | 4  | from 1 to 15          | SO-{seq:15}
            SO-{yyyyMMdd}-{seq:4}            | 4  | looks like a date     | SO-{date:yyyyMMdd}-{seq:4}
            SO-{YYYY}{MM}-{#####}            | 4  | looks like a date     | SO-{date:yyyyMM}-{seq:5}
            SO-yyyyMMdd-{seq:4}              | 4  | without braces        | SO-{date:yyyyMMdd}-{seq:4}
            SO-####                          | 4  | ERPNext               | SO-{seq:4}
            SINV-.YYYY.-.#####               | 6  | ERPNext               | SINV-{date:yyyy}-{seq:5}
            INV.YY.MM.#####                  | 4  | ERPNext               | INV{date:yyMM}{seq:5}
            INV/%(year)s/%(month)s/          | 5  | Odoo                  | INV/{date:yyyy/MM}/{seq:4}
            SO-{{seq}}                       | 4  | template              | SO-{seq}
            SO-{seq:4                        | 4  | no partner            | SO-{seq:4}
            SO}{seq:4}                       | 3  | write it twice        | SO}}{seq:4}
            SO-{counter:5}                   | 4  | no counter            | SO-{seq:5}
            {seq:4}{seq:2}                   | 8  | second counter        | {seq:4}
            {date:MMdd}{seq:4}               | 7  | year is not printed   | {date:yyyyMMdd}{seq:4}
            {date:yyyydd}{seq:4}             | 11 | month is not printed  | {date:yyyyMMdd}{seq:4}
            {date:yyyymmdd}{seq:4}           | 11 | is the minute         | {date:yyyyMMdd}{seq:4}
            {date:YYYYMMDD}{seq:4}           | 7  | year of the week      | {date:yyyyMMdd}{seq:4}
            {date:yyyyMMDD}{seq:4}           | 13 | day of the year       | {date:yyyyMMdd}{seq:4}
            {date:yyMd}{seq:4}               | 9  | fixed width           | {date:yyMMdd}{seq:4}
            {date:yyMMddhhMMSS}{seq:4}       | 13 | twice a day           | {date:yyMMddHHmmss}{seq:4}
            {date:yyww}{seq:4}               | 9  | fixed width           | {date:yyMM}{seq:4}
            {shop}{seq}                      | 7  | vary in width         | {shop}-{seq}
            {shop}0{date:yy}{till}{seq:4}    | 17 | vary in width         | {shop}0{date:yy}-{till}{seq:4}
            {shop-id}-{seq:4}                | 2  | not a name            | {shopid}-{seq:4}
            """)
    void aWrongPatternIsExplainedAndCorrected(String pattern, int position, String reason, String corrected)
            throws IOException {
        assertThatExceptionOfType(InvalidSetupException.class)
                .isThrownBy(() -> table("yml", "redis-id.tables.A.pattern: '" + pattern + "'"))
                .withMessageContainingAll(pattern, "character " + position + ":", reason, "Write \"" + corrected + '"');
        assertThat(table("yml", "redis-id.tables.A.pattern: '" + corrected + "'"))
                .extracting("pattern.text")
                .isEqualTo(corrected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            { pattern: {seq:4} }                                 | read as a map              | pattern: "{seq:4}"
            { pattern: {seq} }                                   | read as a map              | pattern: "{seq}"
            { pattern: "${UNSET}" }                              | placeholder has no value   | Define it
            { pattern: "{seq:4}", prefix: C }                    | does not go with a pattern | "C{seq:4}"
            { pattern: "{seq:4}", layout: millis }               | does not go with a pattern | Remove one
            { pattern: "{seq:4}", digits: 3 }                    | pads to more               | "{seq:3}"
            { pattern: "{seq:4}", digits: 16 }                   | between 1 and 15           | may grow to
            { pattern: "C{seq:4}", reset: month }                | year is not printed        | "C{date:yyyyMM}{seq:4}"
            { pattern: "{date:yyMM}{seq:4}", reset: day }        | day is not printed         | "{date:yyMMdd}{seq:4}"
            { pattern: "{seq:4}", reset: yearly }                | is "yearly"                | day or month or year or never
            { pattern: "{seq:4}", scope: "{shop}" }              | names of values            | without braces
            { pattern: "{seq:4}", scope: [a, A] }                | different names            | without braces
            { pattern: "{seq:4}", scope: date }                  | names of values            | use reset
            { pattern: "{seq:4}", "scope[1]": a }                | would be ignored           | without gaps
            { pattern: "{shop}{seq:4}", scope: Shop }            | letter case                | Write shop
            { scope: shop }                                      | needs a pattern            | {date:yyyyMMdd}{seq:8}
            { reset: year }                                      | needs a pattern            | {date:yyyyMMdd}{seq:8}
            { layout: pattern }                                  | needs a pattern            | {date:yyyyMMdd}{seq:8}
            { pattern: "C{seq:7}" }                              | must choose                | recovery: ledger
            { pattern: "{date:yyMMdd}{seq:4}" }                  | must choose                | recovery: jump
            { pattern: "{date:yy}{seq:8}", recovery: jump }      | cannot use jump            | recovery: none
            { pattern: "{date:yyMMdd}{seq:8}", scope: shop }     | has a scope                | recovery: ledger
            """)
    void aBadCombinationIsNamedWithItsFix(String table, String problem, String fix) {
        assertThatExceptionOfType(InvalidSetupException.class)
                .isThrownBy(() -> read("yml", "redis-id.tables.A: " + table))
                .withMessageContainingAll(problem, fix);
    }

    @Test
    void aWideDailyCounterOrDisabledRecoveryNeedsNoChoice() throws IOException {
        assertThat(read("yml", "redis-id.tables.A: { pattern: '{date:yyMMdd}{seq:4}', digits: 6 }")
                        .tables())
                .extracting(TableSettings::recovery)
                .containsExactly(Strategy.JUMP);
        assertThat(read("yml", "redis-id: { recovery.enabled: false, tables.A.pattern: 'C{seq:4}' }")
                        .tables())
                .extracting(TableSettings::recovery)
                .containsExactly(Strategy.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            A                                                           | pattern
            { name: A, digits: 4 }                                      | pattern
            { name: A, pattern: "{date:yy}{seq:6}", scope: [a, b] }     | reset
            { name: A, pattern: "{date:yy}{seq:6}", reset: never }      | scope
            """)
    void aListMayNotDropASetting(String entry, String lost) {
        String base = LEDGER + ";;redis-id.tables.A: { pattern: '{date:yy}{seq:6}', reset: never, scope: [a, b] }";
        assertThatExceptionOfType(InvalidSetupException.class)
                .isThrownBy(() -> read(Sources.of("yml", base), Sources.of("yml", "redis-id.tables: [" + entry + "]")))
                .withMessageContainingAll("would change", "Repeat the " + lost + " in");
    }

    @ParameterizedTest
    @CsvSource({"c, 1", "'', 0"})
    void aProfileReplacesTheWholeScope(String scope, int size) throws IOException {
        String base = LEDGER + ";;redis-id.tables.A: { pattern: '{seq:6}', scope: [a, b] }";
        List<TableSettings> tables = read(Sources.of("yml", base), Sources.of("env", "REDISID_TABLES_A_SCOPE=" + scope))
                .tables();
        assertThat(tables.get(0).scope()).hasSize(size).doesNotContain("a", "b");
    }
}
