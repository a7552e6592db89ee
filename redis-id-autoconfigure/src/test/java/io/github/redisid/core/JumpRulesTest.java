package io.github.redisid.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.redisid.RedisIdExhaustedException;
import io.github.redisid.core.TableSettings.Layout;
import io.github.redisid.core.TableSettings.Mode;
import io.github.redisid.support.TestClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scripts' rules, to the number. Redis is denied TIME here, so that the test's clock is the script's. */
class JumpRulesTest extends OnOneRedis {

    private static final String KEY = "DISTRIBUTE_ID:COMMON";
    private static final Variant MILLIS = Variant.MILLIS_STRICT;
    /** The clock line at noon, for 8 digits. */
    private static final long LINE = 25_347_222;

    private final TestClock clock = TestClock.at("2019-07-30T12:00:00Z");

    private Setup onTheClock() {
        return setup().user("-time", redis).clock(clock);
    }

    private Instance instanceAt(long counter) {
        Instance instance = onTheClock().open();
        instance.ids().skipPast("COMMON", Long.toString(2019073000000000L + counter));
        return instance;
    }

    private void restartFromSnapshot() {
        redis.call("SAVE");
        restart();
    }

    private void restart() {
        redis.restart();
        onTheClock();
    }

    @Test
    void anotherServerLandsOneMarginAboveTheClockLine() {
        instanceAt(100);
        restartFromSnapshot();
        assertThat(onTheClock().open().nextCounter("COMMON")).isEqualTo(LINE + 1_000_001);
        assertThat(logs.warnings())
                .singleElement()
                .asString()
                .contains(
                        "COMMON jumped from 100 to 26,347,222 on 2019-07-30",
                        "restarted or failed over",
                        "safe",
                        "redis-id.recovery.enabled=false",
                        ".state");
        assertThat(logs.errors()).isEmpty();
    }

    @Test
    void anEmptyRedisLandsThereToo() {
        Instance instance = instanceAt(100);
        redis.call("FLUSHALL");
        assertThat(instance.nextCounter("COMMON")).isEqualTo(LINE + 1_000_001);
        assertThat(logs.warnings())
                .singleElement()
                .asString()
                .contains("flushed, deleted or evicted", instance.stateFile().toString());
    }

    @Test
    void aJumpClearsTheCallersHighByAMargin() {
        instanceAt(100);
        redis.call("SAVE");
        Instance instance = instanceAt(30_000_000);
        restart();
        assertThat(instance.nextCounter("COMMON")).isEqualTo(LINE + 6_000_001);
        assertThat(logs.errors()).isEmpty();
    }

    @Test
    void aJumpClearsTheCounterThatRedisKeptByAMargin() {
        instanceAt(LINE + 1);
        restartFromSnapshot();
        assertThat(onTheClock().open().nextCounter("COMMON")).isEqualTo(LINE + 2_000_001);
    }

    @ParameterizedTest
    @CsvSource({"2019-07-30T00:00:00Z, 347222", "2019-07-30T23:59:59Z, 50346643"})
    void theClockLineRunsFromTenMinutesBeforeMidnight(Instant now, long line) {
        assertThat(setup().user("-time", redis)
                        .clock(new TestClock(now))
                        .assumeUsed()
                        .open()
                        .nextCounter("COMMON"))
                .isEqualTo(line + 1_000_001);
    }

    @ParameterizedTest
    @CsvSource({"-3, 52083333", "3, 0"})
    void theClockLineIsLevelOutsideItsDay(int daysAway, long line) {
        Clock wrong = Clock.offset(Clock.systemUTC(), Duration.ofDays(daysAway));
        assertThat(setup().clock(wrong).assumeUsed().open().nextCounter("COMMON"))
                .isEqualTo(line + 1_000_001);
    }

    @Test
    void aDayWithoutAStampJumpsOnlyIfTheLossCameAfterItOpened() {
        Instance instance = instanceAt(100);
        clock.advance(Duration.parse("PT11H49M59S"));
        restartFromSnapshot();
        instance.beat();
        clock.advance(Duration.ofMinutes(11));
        assertThat(instance.nextCounter("COMMON")).isEqualTo(1);

        clock.advance(Duration.parse("PT23H49M2S"));
        restartFromSnapshot();
        instance.beat();
        clock.advance(Duration.ofMinutes(11));
        assertThat(instance.nextCounter("COMMON")).isGreaterThan(1_000_000);
    }

    @Test
    void aDayWithAnOldStampJumpsAfterAnotherDayHasNotedTheLoss() {
        instanceAt(100);
        restartFromSnapshot();
        Instance dayAhead =
                onTheClock().clock(TestClock.at("2019-07-31T00:00:01Z")).open();
        dayAhead.ids().nextId();
        assertThat(onTheClock().open().nextCounter("COMMON")).isEqualTo(LINE + 1_000_001);
    }

    @Test
    void aNewcomersHeartbeatDoesNotHideAFlush() {
        Instance old = instanceAt(100);
        clock.advance(Duration.ofDays(1));
        instanceAt(100).ids().nextId();
        redis.call("FLUSHALL");
        onTheClock().open().beat();
        assertThat(redis.call("DBSIZE")).isEqualTo(0L);
        assertThat(old.nextCounter("COMMON")).isEqualTo(LINE + 1_000_001);
    }

    @Test
    void jumpsUseTheMostDigitsOfTheDay() {
        Instance narrow = onTheClock()
                .tables(new TableSettings("COMMON", "", Layout.DAILY, 6, Mode.STRICT))
                .open();
        Instance wide = onTheClock().open();
        assertThat(List.of(
                        narrow.ids().nextId(), wide.ids().nextId(), narrow.ids().nextId()))
                .containsExactly("20190730000001", "2019073000000002", "20190730000003");
        restartFromSnapshot();
        assertThatExceptionOfType(RedisIdExhaustedException.class)
                .isThrownBy(narrow.ids()::nextId)
                .withMessageContaining("all 999,999");
        assertThat(wide.nextCounter("COMMON")).isEqualTo(LINE + 1_000_001);
    }

    @Test
    void elevenDigitsAreStoredAsWholeNumbers() {
        Instance instance =
                onTheClock().tables(Variant.DAILY_STRICT.table(11)).assumeUsed().open();
        assertThat(instance.ids().nextId(Variant.DAILY_STRICT.name())).isEqualTo("2019073026347222223");
    }

    @Test
    void aCrashLoopEndsInExhaustionAndNotInRepeats() {
        Instance instance = instanceAt(97_500_000);
        redis.call("FLUSHALL");
        assertThat(instance.nextCounter("COMMON")).isEqualTo(99_347_223);
        redis.call("FLUSHALL");
        assertThatExceptionOfType(RedisIdExhaustedException.class).isThrownBy(instance.ids()::nextId);
    }

    @Test
    void millisJumpsFromNowInStepsOfTenSeconds() {
        Instance instance = onTheClock().open();
        long start = clock.millis();
        instance.next(MILLIS);
        clock.advance(Duration.ofSeconds(1));
        redis.call("FLUSHALL");
        assertThat(instance.next(MILLIS) / 1_000_000).isEqualTo(start + 11_000);
        clock.advance(Duration.ofSeconds(1));
        redis.call("FLUSHALL");
        assertThat(instance.next(MILLIS) / 1_000_000).isEqualTo(start + 22_000);
        assertThat(logs.warnings().get(1)).contains("to 2019-07-30T12:00:22Z");
    }

    @Test
    void millisNoticesARollbackWithinOneMillisecond() {
        Instance instance = onTheClock().open();
        instance.ids().nextIds(MILLIS.name(), 5);
        redis.call("HSET", MILLIS.key(), "millis:sequence", 4);
        assertThat(instance.next(MILLIS) / 1_000_000).isEqualTo(clock.millis() + 10_000);
    }

    @ParameterizedTest
    @CsvSource({"40, 2019073000000040", "500, 2019073000000100"})
    void aNewcomerThatStartedAgainIsReportedWithTheRange(int count, String lastRepeated) {
        Instance old = onTheClock().open();
        old.ids().nextIds("COMMON", 100);
        redis.call("FLUSHALL");
        clock.advance(Duration.ofSeconds(1));
        onTheClock().open().ids().nextIds("COMMON", count);

        assertThat(old.nextCounter("COMMON")).isGreaterThan(LINE);
        old.ids().nextId();

        assertThat(logs.errors())
                .singleElement()
                .asString()
                .contains("from 2019073000000001 to " + lastRepeated, "assume-used");
        assertThat(old.status("COMMON"))
                .extracting(TableStatus::jumps, TableStatus::lateJumps)
                .containsExactly(1L, 1L);
    }

    @ParameterizedTest
    @CsvSource({"3, 2019073026347225", "1000000, 2019073027000000"})
    void aJumpThatLandedTooLowIsReportedWithTheRange(int count, String lastRepeated) {
        Instance idle = instanceAt(100);
        Instance busy = instanceAt(27_000_000);
        redis.call("FLUSHALL");
        idle.ids().nextLongIds("COMMON", count);
        assertThat(busy.nextCounter("COMMON")).isEqualTo(LINE + 3_000_001);
        assertThat(logs.errors()).singleElement().asString().contains("from 2019073026347223 to " + lastRepeated);
    }

    @Test
    void aHeartbeatWritesADayOnlyToJump() {
        Instance instance = instanceAt(100);
        instance.next(MILLIS);
        clock.advance(Duration.ofDays(1));
        instance.beat();
        assertThat(redis.hash(KEY).keySet()).noneMatch(field -> field.startsWith("20190731"));
        redis.call("FLUSHALL");
        instance.beat();
        assertThat(redis.hash(KEY)).containsEntry("20190731", "26347222").containsEntry("20190731:digits", "8");
        assertThat(redis.hash(MILLIS.key())).containsEntry("millis", Long.toString(clock.millis() + 10_000));
    }

    @Test
    void aRollbackUnderTheSameServerIsNoticedByWhoeverSawMore() {
        Instance instance = onTheClock().open();
        instance.ids().nextIds("COMMON", 100);
        redis.call("HSET", KEY, "20190730", 99);
        assertThat(instance.nextCounter("COMMON")).isEqualTo(LINE + 1_000_001);
        assertThat(logs.errors()).singleElement().asString().contains("from 2019073000000001 to 2019073000000099");
    }

    @Test
    void thePlainRecipeRestartingAfterAFlushIsReported() {
        Instance instance = instanceAt(100);
        redis.call("FLUSHALL");
        redis.call("HINCRBY", KEY, "20190730", 7);
        assertThat(instance.nextCounter("COMMON")).isEqualTo(LINE + 1_000_001);
        assertThat(logs.errors()).singleElement().asString().contains("from 2019073000000001 to 2019073000000007");
    }

    @Test
    void formatOneIsWhatIsStoredAndWhatIsRead() {
        String server = redis.text("INFO", "replication").replaceAll("(?s).*master_replid:(\\w+).*", "$1");
        Map<String, String> daily = Map.of(
                "20190730",
                "41",
                "20190730:digits",
                "8",
                "20190730:stamp",
                server,
                "20190730:run",
                "1564488000000",
                "20190730:floor",
                "40",
                "server",
                server);
        Map<String, String> millis = Map.of(
                "millis",
                "1564488000000",
                "millis:sequence",
                "1",
                "millis:stamp",
                server,
                "millis:run",
                "1564488000000",
                "millis:floor",
                "1564488000000",
                "server",
                server);
        Instance writer = instanceAt(40);
        writer.ids().nextId();
        writer.next(MILLIS);
        writer.beat();
        assertThat(redis.hash(KEY)).isEqualTo(daily);
        assertThat(redis.hash(MILLIS.key())).isEqualTo(millis);
        assertThat(redis.hash("DISTRIBUTE_ID.tables"))
                .containsEntry("COMMON", "COMMON daily/8 used")
                .containsEntry("MILLIS_STRICT", "MILLIS_STRICT millis used");

        Instance reader = onTheClock().open();
        assertThat(List.of(reader.nextCounter("COMMON"), reader.nextCounter(MILLIS)))
                .containsExactly(42L, 2L);
    }

    @Test
    void withRecoveryOffNothingJumpsAndNothingElseIsStored() {
        Instance instance = onTheClock().withoutRecovery().open();
        instance.engine().start();
        instance.ids().nextIds("COMMON", 100);
        redis.call("FLUSHALL");
        assertThat(instance.nextCounter("COMMON")).isEqualTo(1);
        instance.engine().close();
        assertThat(redis.hash(KEY)).containsOnlyKeys("20190730", "20190730:digits");
        assertThat(instance.stateFile()).doesNotExist();
        assertThat(instance.status("COMMON").withoutInfo()).isFalse();
    }
}
