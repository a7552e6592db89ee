package io.github.redisid.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.support.TestClock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class NoNeedlessJumpTest extends OnOneRedis {

    private final IssuedIds issued = new IssuedIds();

    @AfterEach
    void nothingJumped() {
        assertThat(logs.warnings()).isEmpty();
        assertThat(logs.errors()).isEmpty();
    }

    private Setup setup(boolean withInfo) {
        return withInfo ? setup() : setup().user("-@dangerous", redis);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onANewInstallationThatManyInstancesStartAtOnce(boolean withInfo) {
        List<Instance> fleet =
                Stream.generate(() -> setup(withInfo).open()).limit(4).toList();
        List<Long> firsts = lab.inParallel(4, i -> {
            fleet.get(i).engine().start();
            return fleet.get(i).nextCounter("COMMON");
        });
        assertThat(firsts).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onARestartOfTheApplicationOrARollingDeploy(boolean withInfo) {
        Setup host = setup(withInfo);
        Instance running = host.open();
        for (int deploy = 1; deploy <= 4; deploy++) {
            Instance next = (deploy % 2 == 0 ? host : setup(withInfo)).open();
            next.beat();
            issued.draw(running, next, running);
            running.engine().close();
            assertThat(next.nextCounter("COMMON")).isEqualTo(deploy);
            running = next;
        }
    }

    @Test
    void onScriptFlush() {
        Instance instance = setup().open();
        issued.draw(instance);
        long before = instance.nextCounter("COMMON");
        redis.call("SCRIPT", "FLUSH");
        assertThat(instance.nextCounter("COMMON")).isEqualTo(before + 1);
        issued.draw(instance);
    }

    @Test
    void onANewDay() {
        TestClock clock = new TestClock(Instant.now());
        Instance instance = setup().clock(clock).open();
        for (int day = 0; day < 3; day++) {
            instance.beat();
            assertThat(instance.nextCounter(Variant.DAILY_STRICT)).isEqualTo(1);
            issued.draw(instance);
            instance.engine().cleaner().deleteOldDays();
            clock.advance(Duration.ofDays(1));
        }
    }

    /** Each call races with the closing of its connection, and none may be left to wait for the timeout. */
    @Test
    void onManyConnectionsDroppedUnderLoad() {
        Instance[] fleet = Stream.generate(
                        () -> setup().timeout(Duration.ofSeconds(5)).open())
                .limit(12)
                .toArray(Instance[]::new);
        try (Load load = new Load(issued, fleet)) {
            for (int drop = 0; drop < 40 && load.timeouts() == 0; drop++) {
                load.awaitProgress(3);
                redis.dropConnections();
            }
            load.awaitProgress(3);
            assertThat(load.timeouts()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void onADroppedConnection(Client client) {
        Instance instance = setup().client(client).open();
        issued.draw(instance);
        redis.dropConnections();
        issued.draw(instance);
        assertThat(Instance.jumps(instance)).containsOnly(0L);
    }
}
