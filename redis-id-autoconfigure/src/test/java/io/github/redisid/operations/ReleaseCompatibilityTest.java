package io.github.redisid.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.redisid.support.App;
import io.github.redisid.support.AppProcess;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Oracle;
import io.github.redisid.support.Server;
import io.github.redisid.support.TestClock;
import io.github.redisid.support.Zones;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.DigestUtils;

/** What release 0.1.0 stored, and its scripts, beside today's instances. */
class ReleaseCompatibilityTest {

    private static final String KEY = "DISTRIBUTE_ID:ORDER";
    private static final String INDEX = "DISTRIBUTE_ID.tables";

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private final Server redis = lab.remoteRedis();
    private final Oracle oracle = new Oracle();

    private App.Host onTheStoredDay() {
        return App.on(redis, lab).remote().zone(ZoneOffset.UTC).clock(TestClock.at("2019-07-30T12:00:00Z"));
    }

    private static String fixture(String name) throws IOException {
        return new ClassPathResource("release-0.1/" + name).getContentAsString(UTF_8);
    }

    @Test
    void itsHashesAndIndexAreContinuedWithoutAJump() throws IOException {
        String server = redis.text("INFO", "replication").replaceAll("(?s).*master_replid:(\\w+).*", "$1");
        fixture("redis.txt")
                .replace("SERVER", server)
                .lines()
                .forEach(line -> redis.call((Object[]) line.split("\\|", -1)));

        App app = onTheStoredDay()
                .with("redis-id.tables.ORDER.digits", 8, "redis-id.tables.PAYMENT.layout", "millis")
                .start();

        assertThat(app.ids.nextId("ORDER")).isEqualTo("2019073000000042");
        assertThat(app.nextCounter("PAYMENT")).isEqualTo(8);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> onTheStoredDay().start().ids.nextId("order"));
        assertThat(redis.hash(INDEX)).containsEntry("ORDER", "ORDER daily/8 used");
        assertThat(logs.warnings()).isEmpty();
    }

    @Test
    void itsStateFileIsReadAndStaysInItsFormat() throws IOException {
        Path folder = lab.folder();
        String name = App.REMOTE + ":" + redis.port() + "/0 DISTRIBUTE_ID:";
        Path file = folder.resolve(DigestUtils.md5DigestAsHex(name.getBytes(UTF_8)) + ".state");
        Files.writeString(file, fixture("host.state"));

        try (App app =
                onTheStoredDay().with("redis-id.recovery.state-dir", folder).start()) {
            assertThat(app.nextCounter("ORDER")).isGreaterThan(70_000_000);
        }

        List<String> lines = Files.readAllLines(file);
        assertThat(lines)
                .startsWith("redis-id state 1")
                .endsWith("end")
                .anyMatch(line -> line.startsWith("PAYMENT millis "));
        assertThat(lines.subList(1, lines.size() - 1))
                .allMatch(line -> line.matches("(\\S+ ){3}\\d{1,18}( \\d{1,15}){3}"));
    }

    /** Sends what an instance of release 0.1.0 sends, to its scripts. */
    private final class OldInstance {
        private final LocalDate today = LocalDate.now(Zones.AROUND_NOON);
        private final String day = DateTimeFormatter.BASIC_ISO_DATE.format(today);
        private List<?> last = List.of("", 0L, 0L, 0L, 0L, 0L);

        void draw(int count) throws IOException {
            assertThat(redis.text("EVAL", fixture("claim.lua"), 1, INDEX, 50_000, "ORDER", "ORDER daily/8 used"))
                    .matches("\\[ORDER \\S+ used]");
            long opens = today.atStartOfDay(Zones.AROUND_NOON)
                    .minusMinutes(10)
                    .toInstant()
                    .toEpochMilli();
            int seen = last.get(1).equals(0L) ? 0 : 1;
            last = (List<?>) redis.call(
                    "EVAL",
                    fixture("recovery.lua") + fixture("daily.lua"),
                    1,
                    KEY,
                    day,
                    day + ":digits",
                    count,
                    0,
                    opens,
                    System.currentTimeMillis(),
                    1,
                    seen,
                    0,
                    last.get(1),
                    0,
                    last.get(4),
                    last.get(5),
                    8);
            assertThat(last.get(0)).isEqualTo("RESERVED");
            long id = Long.parseLong(day) * 100_000_000 + (Long) last.get(1);
            oracle.note("ORDER", id - count + 1, id);
        }
    }

    @ParameterizedTest(name = "the old instance asks first: {0}")
    @ValueSource(booleans = {true, false})
    void itsScriptsRunBesideTodaysThroughLosses(boolean oldFirst) throws IOException {
        OldInstance old = new OldInstance();
        old.draw(41);
        App app = App.on(redis, lab).remote().start();
        assertThat(app.nextCounter("ORDER")).isEqualTo(42);

        for (Runnable loss : List.<Runnable>of(redis::restart, () -> redis.call("FLUSHALL"))) {
            redis.call("SAVE");
            oracle.draw(app, "ORDER", 100);
            old.draw(100);
            loss.run();
            if (oldFirst) {
                old.draw(100);
            }
            oracle.draw(app, "ORDER", 100);
            old.draw(100);
        }
        assertThat(logs.errors()).isEmpty();
    }

    /** CI builds the release from its commit, and names its classes in this property. */
    @Test
    @EnabledIfSystemProperty(named = "released.classes", matches = ".+")
    void aRollingDeployFromTheReleaseItselfAndBack() {
        App.Host host = App.on(redis, lab).remote().with("redis-id.timeout", "20s");
        String released = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> entry.endsWith("redis-id-autoconfigure/target/classes")
                        ? System.getProperty("released.classes")
                        : entry)
                .collect(Collectors.joining(File.pathSeparator));
        AppProcess old = host.startProcess(released);
        assertThat(old.nextIds("ORDER", 1).get(0))
                .as("only the release starts at 1 here")
                .endsWith("00000001");
        App app = host.start();
        assertThat(app.nextCounter("ORDER")).isEqualTo(2);

        for (Runnable loss : List.<Runnable>of(redis::restart, () -> redis.call("FLUSHALL"))) {
            redis.call("SAVE");
            oracle.note("ORDER", old.nextIds("ORDER", 100));
            oracle.draw(app, "ORDER", 100);
            loss.run();
            oracle.draw(app, "ORDER", 100);
            oracle.note("ORDER", old.nextIds("ORDER", 100));
        }
        app.close();
        AppProcess rolledBack = host.startProcess(released);
        oracle.note("ORDER", rolledBack.nextIds("ORDER", 100));

        assertThat(Stream.concat(old.log().stream(), rolledBack.log().stream()))
                .noneMatch(line -> line.contains("ERROR") || line.contains("damaged"));
        assertThat(logs.errors()).isEmpty();
    }
}
