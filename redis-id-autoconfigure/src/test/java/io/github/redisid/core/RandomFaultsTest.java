package io.github.redisid.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisid.support.Lab;
import io.github.redisid.support.Server;
import io.github.redisid.support.TestClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Mixes losses, skewed clocks, restarts and bursts across a midnight, against the real script, and checks the guarantee
 * as the manual states it. Redis is denied TIME, so that the script follows the callers' clocks.
 */
class RandomFaultsTest {

    private static final int DIGITS = 6;
    private static final long SIZE = 1_000_000;
    private static final long MARGIN = SIZE / 100;
    private static final long HOUR = 3_600_000;

    @RegisterExtension
    final Lab lab = new Lab();

    private final Server redis = lab.redis("--user", "app", "on", ">secret", "~*", "+@all", "-time");
    private final List<TestClock> clocks = new ArrayList<>();
    private final List<Setup> hosts = new ArrayList<>();
    private final List<Instance> fleet = new ArrayList<>();
    private final Map<String, Model> counters = new HashMap<>();
    private int lossesCovered;

    /** What the test knows of one counter. */
    private static final class Model {
        final NavigableMap<Long, Long> lastByFirstIssued = new TreeMap<>();
        long highestReserved;
        boolean lossUnmet;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void nothingRepeatsWithinTheGuarantee(long seed) {
        Random random = new Random(seed);
        Instant start = Instant.parse("2019-07-30T20:00:00Z");
        for (int i = 0; i < 3; i++) {
            clocks.add(new TestClock(start.plusMillis(random.nextLong(-120_000, 120_000))));
            hosts.add(Setup.on(redis, lab)
                    .asUser()
                    .clock(clocks.get(i))
                    .client(i == 0 ? Client.LETTUCE : Client.JEDIS)
                    .tables(Variant.DAILY_STRICT.table(DIGITS), Variant.MILLIS_STRICT.table(DIGITS)));
            fleet.add(hosts.get(i).open());
            draw(i, Variant.DAILY_STRICT, 1);
            draw(i, Variant.MILLIS_STRICT, 1);
        }
        for (int step = 0; step < 500; step++) {
            int i = random.nextInt(3);
            int action = random.nextInt(100);
            if (action < 45) {
                draw(i, Variant.DAILY_STRICT, action == 0 ? 12_000 : 1 + random.nextInt(400));
            } else if (action < 60) {
                draw(i, Variant.MILLIS_STRICT, 1 + random.nextInt(400));
            } else if (action < 70) {
                draw(i, null, 0);
            } else if (action < 85) {
                Duration passed =
                        Duration.ofMillis(random.nextBoolean() ? random.nextInt(2000) : random.nextInt(1_200_000));
                clocks.forEach(clock -> clock.advance(passed));
            } else if (action < 90) {
                redis.call("SAVE");
            } else if (action < 94) {
                fleet.get(i).engine().close();
                fleet.set(i, hosts.get(i).open());
            } else {
                List.of(DataLossTest.Loss.values()).get(random.nextInt(4)).strike(redis);
                counters.values().forEach(counter -> counter.lossUnmet = true);
            }
        }
        assertThat(lossesCovered).as("losses that the guarantee covered").isGreaterThanOrEqualTo(20);
    }

    /** Without a variant, a heartbeat. */
    private void draw(int i, Variant drawn, int count) {
        Instance instance = fleet.get(i);
        List<Variant> asked = drawn == null ? List.of(Variant.DAILY_STRICT, Variant.MILLIS_STRICT) : List.of(drawn);
        asked.forEach(variant -> judgeLoss(instance, variant));
        if (drawn == null) {
            beatUntilAnswered(instance);
        } else {
            long[] ids = instance.ids().nextLongIds(drawn.name(), count);
            Model counter = model(instance, drawn);
            Map.Entry<Long, Long> below = counter.lastByFirstIssued.floorEntry(drawn.number(ids[count - 1]));
            if (below != null) {
                assertThat(below.getValue())
                        .as("the last issued below a new range of %s", drawn)
                        .isLessThan(drawn.number(ids[0]));
            }
            counter.lastByFirstIssued.put(drawn.number(ids[0]), drawn.number(ids[count - 1]));
        }
        asked.forEach(variant -> model(instance, variant).highestReserved =
                Math.max(model(instance, variant).highestReserved, kept(instance, variant)));
    }

    /** A beat gives up on a broken connection, where a call tries again. */
    private void beatUntilAnswered(Instance instance) {
        await().until(() -> {
            long reads = redis.calls("hmget");
            instance.beat();
            return redis.calls("hmget") - reads >= 2;
        });
    }

    /** The guarantee: the highest reserved is at most the margin plus the most of line, kept counter and caller's high. */
    private void judgeLoss(Instance first, Variant variant) {
        Model counter = model(first, variant);
        if (counter.lossUnmet) {
            long now = first.engine().clock().millis();
            long sinceOpening = now % (24 * HOUR) + HOUR / 6;
            long line = variant.isDaily() ? sinceOpening * SIZE / 2 / (24 * HOUR) : now;
            long known = Math.max(
                    line, Math.max(kept(first, variant), first.status(variant).counter()));
            if (counter.highestReserved <= known + (variant.isDaily() ? MARGIN : 9_999)) {
                lossesCovered++;
            } else {
                // Nothing is promised about what was issued so far.
                counter.lastByFirstIssued.clear();
                counter.highestReserved = 0;
            }
        }
        counter.lossUnmet = false;
    }

    private long kept(Instance instance, Variant variant) {
        return Long.parseLong(redis.hash(variant.key()).getOrDefault(field(instance, variant), "0"));
    }

    private Model model(Instance instance, Variant variant) {
        return counters.computeIfAbsent(field(instance, variant), field -> new Model());
    }

    private static String field(Instance instance, Variant variant) {
        return variant.isDaily() ? instance.day(0) : "millis";
    }
}
