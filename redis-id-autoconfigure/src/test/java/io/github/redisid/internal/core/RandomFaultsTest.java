package io.github.redisid.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Oracle;
import io.github.redisid.support.Server;
import io.github.redisid.support.TestClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Mixes losses, restarts and bursts across a midnight, against the real script, in both layouts and both modes. Each test
 * keeps to one half of the guarantee, so any repeat fails. Redis is denied TIME, so that the script follows the test's clocks.
 */
class RandomFaultsTest {

    private static final int DIGITS = 6;
    private static final double STATED_RATE = 5.7;

    /** What the buffers of three instances can hold with six digits. */
    private static final int BUFFERED = 600;

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private final Server redis = lab.redis("--user", "app", "on", ">secret", "~*", "+@all", "-time");
    private final List<TestClock> clocks = new ArrayList<>();
    private final List<Instance> fleet = new ArrayList<>();
    private final Oracle oracle = new Oracle();

    private Setup host(int i) {
        return Setup.on(redis, lab)
                .asUser()
                .clock(clocks.get(i))
                .client(i == 0 ? Client.LETTUCE : Client.JEDIS)
                .tables(Stream.of(Variant.values())
                        .map(variant -> variant.table(DIGITS))
                        .toArray(TableSettings[]::new));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void atAnyRateNothingRepeatsWhileTheInstancesKeepRunning(long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < 3; i++) {
            clocks.add(new TestClock(
                    Instant.parse("2019-07-30T23:00:00Z").plusMillis(random.nextLong(-120_000, 120_000))));
            fleet.add(host(i).briefLossWait().open());
            for (Variant variant : Variant.values()) {
                draw(fleet.get(i), variant, 1, random);
            }
        }
        for (int step = 0; step < 250; step++) {
            Instance instance = fleet.get(random.nextInt(3));
            int action = random.nextInt(100);
            if (action < 70) {
                draw(instance, anyOf(Variant.values(), random), 1 + random.nextInt(action < 12 ? 30_000 : 400), random);
            } else if (action < 88) {
                advance(Duration.ofMillis(1 + random.nextInt(random.nextBoolean() ? 2000 : 600_000)));
            } else if (action < 93) {
                redis.call("SAVE");
            } else {
                anyOf(DataLossTest.Loss.values(), random).strike(redis);
                advance(Duration.ofMillis(1));
                noticeAndReport(instance);
            }
        }
        assertThat(logs.warnings()).as("losses").hasSizeGreaterThan(5);
    }

    /** The order of events that the wait after a loss ensures: one instance notices, and then all report. */
    private void noticeAndReport(Instance first) {
        for (Variant variant : Variant.values()) {
            first.ids().skipPast(variant.name(), variant.isDaily() ? first.day(0) + "000001" : "1000000000000000000");
        }
        for (int round = 0; round < 3; round++) {
            fleet.forEach(Instance::beat);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void atTheStatedRateNothingRepeatsWhoeverIsGone(long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < 3; i++) {
            clocks.add(TestClock.at("2019-07-30T21:00:00Z"));
            fleet.add(host(i).assumeUsed().open());
        }
        int losses = 0;
        for (int step = 0; step < 300; step++) {
            int i = random.nextInt(3);
            int action = random.nextInt(100);
            if (action < 70) {
                int count = 1 + random.nextInt(400);
                Variant variant = anyOf(Variant.values(), random);
                draw(fleet.get(i), variant, count, random);
                advance(Duration.ofMillis((long) ((count + (variant.isStrict() ? 0 : BUFFERED)) / STATED_RATE * 1000)));
            } else if (action < 78) {
                redis.call("SAVE");
            } else if (action < 88) {
                fleet.get(i).engine().close();
                fleet.set(i, host(i).assumeUsed().open());
            } else {
                anyOf(DataLossTest.Loss.values(), random).strike(redis);
                losses++;
            }
        }
        assertThat(losses).isGreaterThan(20);
    }

    private static <T> T anyOf(T[] choices, Random random) {
        return choices[random.nextInt(choices.length)];
    }

    private void advance(Duration by) {
        clocks.forEach(clock -> clock.advance(by));
    }

    private void draw(Instance instance, Variant variant, int count, Random random) {
        long[] ids = count < 200 && random.nextBoolean()
                ? LongStream.generate(() -> instance.next(variant)).limit(count).toArray()
                : instance.ids().nextLongIds(variant.name(), count);
        LongStream.of(ids).map(variant::number).forEach(number -> oracle.note(variant.name(), number, number));
    }
}
