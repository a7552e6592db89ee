package io.github.redisid.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisid.core.Settings;
import io.github.redisid.core.TableSettings;
import io.github.redisid.core.TableSettings.Layout;
import io.github.redisid.core.TableSettings.Mode;
import io.github.redisid.local.LocalRedis;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Settings as people type them. In the tables here, {@code ;;} is a line break. */
class SettingsTest {

    private static final TableSettings ORDER = new TableSettings("ORDER", "", Layout.DAILY, 8, Mode.STRICT);
    private static final TableSettings INVOICE = new TableSettings("INVOICE", "INV-", Layout.DAILY, 6, Mode.BUFFERED);

    private static Settings read(String format, String text) throws IOException {
        String lines = text.replace(";;", "\n");
        Resource file = new ByteArrayResource(lines.getBytes(UTF_8));
        PropertySource<?> source = switch (format) {
            case "yml" -> new YamlPropertySourceLoader().load("file", file).get(0);
            case "properties" -> new OriginTrackedMapPropertySource("file", PropertiesLoaderUtils.loadProperties(file));
            default ->
                new SystemEnvironmentPropertySource(
                        "test-systemEnvironment",
                        lines.lines()
                                .map(line -> line.split("=", 2))
                                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
        };
        StandardEnvironment environment = new StandardEnvironment();
        environment.getPropertySources().addFirst(source);
        RedisIdProperties properties = PropertiesBinder.bind(environment);
        SettingsCheck.cron(properties);
        return SettingsCheck.toSettings(properties, ZoneOffset.UTC);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"other: 1", "redis-id:", "redis-id:;;  tables:;;  zone:;;  recovery:", "redis-id.tables: []"})
    void defaults(String yaml) throws IOException {
        Path home = Path.of(System.getProperty("user.home"), ".redis-id");
        assertThat(read("yml", yaml))
                .isEqualTo(new Settings(
                        "DISTRIBUTE_ID:", ZoneOffset.UTC, Duration.ofSeconds(2), List.of(), true, false, home));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            yml        | redis-id.tables:;;- ORDER;;- { name: INVOICE, prefix: "INV-", digits: 6, mode: buffered }
            yml        | redisId.tables: [" ORDER ", { Name: INVOICE, prefix: INV-, digits: "6", mode: BUFFERED, layout: Daily }]
            properties | redis-id.tables[0]=ORDER ;;redis-id.tables[1].name=INVOICE ;;redis-id.tables[1].prefix="INV-";;redis-id.tables[1].digits=6 ;;redis-id.tables[1].mode=Buffered
            env        | REDISID_TABLES_0=ORDER;;REDISID_TABLES_1_NAME=INVOICE;;REDISID_TABLES_1_PREFIX=INV-;;REDISID_TABLES_1_DIGITS=6;;REDISID_TABLES_1_MODE=buffered
            env        | REDIS_ID_TABLES_0_NAME=ORDER;;REDIS_ID_TABLES_1_NAME=INVOICE;;REDIS_ID_TABLES_1_PREFIX=INV-;;REDIS_ID_TABLES_1_DIGITS=6;;REDIS_ID_TABLES_1_MODE=buffered
            """)
    void tablesWithSettings(String format, String text) throws IOException {
        assertThat(read(format, text).tables()).containsExactly(ORDER, INVOICE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            yml        | redis-id.tables: ORDER, 007
            yml        | redis-id.tables: [ORDER, "007"]
            properties | redis-id.tables = ORDER , 007,
            properties | redis-id.tables="ORDER,007"
            env        | REDISID_TABLES=ORDER,007
            env        | REDIS_ID_TABLES=ORDER,007;;REDIS_ID_SERVICE_PORT=6379
            """)
    void tablesByName(String format, String text) throws IOException {
        assertThat(read(format, text).tables()).extracting(TableSettings::name).containsExactly("ORDER", "007");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            yml        | redis-id: { key-prefix: "app:ids:", zone: Asia/Shanghai, timeout: 500ms, recovery: { assume-used: yes, state-dir: ~/ids } }
            properties | redis-id.keyPrefix=app:ids ;;redis-id.zone=asia/shanghai ;;redis-id.timeout=500 ;;redis-id.recovery.assume_used=TRUE;;redis-id.recovery.state-dir=${user.home}/ids;;redis-id.cleaner.cron="0 0 3 * * *"
            env        | REDISID_KEYPREFIX=app:ids;;REDISID_ZONE='Asia/Shanghai';;REDISID_TIMEOUT=PT0.5S;;REDIS_ID_RECOVERY_ASSUME_USED=true;;REDISID_RECOVERY_STATEDIR=~/ids
            """)
    void otherSettings(String format, String text) throws IOException {
        Path folder = Path.of(System.getProperty("user.home"), "ids");
        assertThat(read(format, text))
                .isEqualTo(new Settings(
                        "app:ids:", ZoneId.of("Asia/Shanghai"), Duration.ofMillis(500), List.of(), true, true, folder));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            yml        | redis-id.timout: 2s                                     | redis-id.timout                    | redis-id.timeout
            env        | REDISID_TIMOUT=2s                                       | REDISID_TIMOUT                     | REDISID_TIMEOUT
            env        | REDISID_RECOVERY_ASSUME_USED=true                       | REDISID_RECOVERY_ASSUME_USED       | REDISID_RECOVERY_ASSUMEUSED
            env        | REDIS_ID_RECOVERY_ASSUMEUSED=true                       | REDIS_ID_RECOVERY_ASSUMEUSED       | REDISID_RECOVERY_ASSUMEUSED
            env        | REDIS_ID_TABLES_0_DIGIT=6                               | REDIS_ID_TABLES_0_DIGIT            | digits
            yml        | spring.redis-id.tables: ORDER                           | spring.redis-id.tables             | top level
            yml        | redis-id.enabled: false                                 | redis-id.enabled                   | RedisIdAutoConfiguration
            properties | redis-id.tables=ORDER:                                  | "ORDER:", which ends in a colon    | Remove the colon
            yml        | redis-id.recovery: false                                | redis-id.recovery                  | redis-id.recovery.enabled
            yml        | redis-id.tables: [{ name: A, digit: 6 }]                | redis-id.tables[0].digit           | digits
            yml        | redis-id.tables:;;- ORDER:                              | redis-id.tables[0].order           | no colon
            yml        | redis-id.tables: { ORDER: { digits: 6 } }               | a map, but it is a list            | - { name: ORDER
            yml        | redis-id.tables: [007]                                  | redis-id.tables[0] was read as 7   | quotes
            yml        | redis-id.tables: 007                                    | redis-id.tables was read as 7      | quotes
            yml        | redis-id.tables: [{ name: A, prefix: NO }]              | prefix was read as false           | quotes
            yml        | redis-id.zone: +10:00                                   | redis-id.zone was read as 600      | quotes
            yml        | redis-id.tables: [ORDER, order]                         | already listed as ORDER            | each table once
            yml        | redis-id.tables: ORDER USER                             | "ORDER USER" is not a table name   | no spaces
            yml        | redis-id.tables: [{ digits: 6 }]                        | redis-id.tables[0] has no name     | Add one
            yml        | redis-id.tables: [{ name: A, digits: 3 }]               | tables[0].digits is "3"            | between 4 and 11
            yml        | redis-id.tables: [{ name: A, digits: 12 }]              | tables[0].digits is "12"           | fit a long
            yml        | redis-id.tables: [{ name: A, digits: six }]             | tables[0].digits is "six"          | whole number
            yml        | redis-id.tables: [{ name: A, digits: 6.5 }]             | tables[0].digits is "6.5"          | whole number
            yml        | redis-id.tables: [{ name: A, digits: 6, layout: millis }] | does not apply to the millis     | Remove it
            yml        | redis-id.tables: [{ name: A, mode: fast }]              | tables[0].mode is "fast"           | strict or buffered
            properties | redis-id.tables[0]=A;;redis-id.tables[2]=B              | redis-id.tables[2]                 | without gaps
            properties | redis-id.tables[0]=A;;redis-id.tables[0].digits=6       | redis-id.tables[0].digits          | tables[0].name
            properties | redis-id.tables=A,B;;redis-id.tables[0].digits=6        | redis-id.tables[0].digits          | tables[0].name
            properties | redis-id.key-prefix=${NO_SUCH_VARIABLE}                 | placeholder has no value           | default
            properties | redis-id.key-prefix=                                    | redis-id.key-prefix is ""          | DISTRIBUTE_ID
            properties | redis-id.zone=CST                                       | redis-id.zone is "CST"             | Asia/Shanghai
            properties | redis-id.timeout=2                                      | redis-id.timeout is "2ms"          | such as 2s
            properties | redis-id.timeout=2 seconds                              | redis-id.timeout is "2 seconds"    | such as 2s
            properties | redis-id.cleaner.cron=0 0 * * *                         | cleaner.cron is "0 0 * * *"        | six fields
            properties | redis-id.recovery.enabled=maybe                         | recovery.enabled is "maybe"        | true or false
            properties | redis-id.recovery.enabled=                              | recovery.enabled is ""             | true or false
            yml        | redis-id.recovery: { enabled: off, assume-used: true }  | assume-used is "true"              | Remove one
            """)
    void aBadSettingIsNamedWithItsFix(String format, String text, String problem, String fix) {
        assertThatExceptionOfType(InvalidSetupException.class)
                .isThrownBy(() -> read(format, text))
                .withMessageContainingAll(problem, fix);
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aBadSettingStopsStartUpWithAReportEvenUnderLazyInitialisation(CapturedOutput output) throws IOException {
        // Never started: the settings are refused before anything connects.
        SpringApplicationBuilder application = new SpringApplicationBuilder(Unconnected.class)
                .web(WebApplicationType.NONE)
                .lazyInitialization(true);
        assertThatThrownBy(() -> application.run("--redis-id.zone=Mars"))
                .hasRootCauseInstanceOf(InvalidSetupException.class);
        assertThat(output)
                .contains("APPLICATION FAILED TO START", "redis-id.zone is \"Mars\"", "Action:", "Asia/Shanghai");
    }

    @ImportAutoConfiguration(RedisIdAutoConfiguration.class)
    static class Unconnected {
        @Bean
        RedisConnectionFactory factory() {
            return new LettuceConnectionFactory(LocalRedis.HOST, LocalRedis.freePort());
        }
    }
}
