package io.github.redisid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.internal.format.IdFormat;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.support.Manual;
import io.github.redisid.support.TestClock;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Prints the examples of docs/formats.md from the YAML as it stands there. */
class FormatsManualTest {

    private static final Map<String, Object> VALUES =
            Map.of("channel", 1, "payment", 2, "warehouse", "SH", "tenant", "acme");

    @Test
    void eachTablePrintsTheIdInItsComment() throws IOException {
        TestClock clock = TestClock.at("2027-01-02T11:30:00Z");
        for (String yaml : new Manual("docs/formats.md", "Formats").blocks("yaml")) {
            List<TableSettings> tables = Sources.read("yml", yaml).tables();
            List<String> lines =
                    yaml.lines().filter(line -> line.contains("# ")).toList();
            assertThat(tables).isNotEmpty().hasSameSizeAs(lines);
            for (int i = 0; i < tables.size(); i++) {
                String line = lines.get(i);
                String shown = line.substring(line.indexOf("# ") + 2);
                Map<String, Object> values = new HashMap<>(VALUES);
                values.keySet().removeIf(name -> !line.contains(name));
                IdFormat format = IdFormat.of(tables.get(i), ZoneOffset.UTC, clock);
                int random = line.contains("{random:3}") ? 3 : 0;

                assertThat(format.printer(values, null).toText(format.periodAt(clock.millis()), 41))
                        .matches(Pattern.quote(shown.substring(0, shown.length() - random)) + "\\d".repeat(random));
                assertThat(format.parse(shown).counter()).isEqualTo(41);
            }
        }
    }
}
