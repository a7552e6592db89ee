package io.github.redisid.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Relay;
import io.github.redisid.support.Server;
import io.github.redisid.support.TestClock;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Under the ACL {@code -@dangerous} a restart leaves no trace in the hash. */
class WithoutInfoTest {

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private final Server redis = lab.redis("--user", "app", "on", ">secret", "~*", "+@all", "-@dangerous");
    private final Ledger ledger = new Ledger();

    private Setup setup() {
        return Setup.on(redis, lab).asUser();
    }

    /** A pool finds its dead connections one at a time, and each may cost a jump. */
    @ParameterizedTest
    @EnumSource(names = {"JEDIS", "REDISSON"})
    void pooledClientsRepeatNothingAfterARestartFromASnapshot(Client client) {
        Instance idle = setup().client(client).open();
        Instance busy = setup().client(client).open();
        ledger.runAhead(busy).draw(idle);
        redis.call("SAVE");
        ledger.draw(busy, busy);
        redis.restart();
        ledger.draw(idle, busy, idle);
        assertThat(logs.errors()).isEmpty();
    }

    @Test
    void aFleetJumpsOncePerRestartFromASnapshot() {
        Instance idle = setup().open();
        Instance busy = setup().open();
        ledger.runAhead(busy);
        for (long restarts = 1; restarts <= 2; restarts++) {
            ledger.draw(idle);
            redis.call("SAVE");
            ledger.draw(busy, busy);
            redis.restart();
            ledger.draw(idle, busy, setup().open());
            assertThat(Instance.jumps(idle, busy)).containsOnly(restarts);
        }
        assertThat(logs.warnings()).allMatch(line -> line.contains("without INFO"));
        assertThat(logs.errors()).isEmpty();
        assertThat(idle.status(Variant.DAILY_STRICT).withoutInfo()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aRestartIsNoticedAlthoughTheClientHasReconnectedInSilence(Client client) {
        Instance idle = setup().client(client).open();
        Instance busy = setup().client(client).open();
        idle.ids().nextId();
        redis.call("SAVE");
        busy.ids().nextIds("COMMON", 3);
        redis.restart();
        await().ignoreExceptions()
                .until(() -> new StringRedisTemplate(idle.factory()).execute(RedisConnection::ping, true) != null);
        assertThat(idle.nextCounter("COMMON")).isGreaterThan(1_000_000);
        assertThat(logs.errors()).isEmpty();
    }

    @Test
    void theInstanceThatKnowsMostReportsNoRepeatsWhenItAsksFirst() {
        Instance busy = setup().open();
        ledger.runAhead(busy).draw(busy);
        redis.call("SAVE");
        ledger.draw(busy);
        redis.restart();
        ledger.draw(busy);
        assertThat(Instance.jumps(busy)).containsOnly(1L);
        assertThat(logs.errors()).isEmpty();
    }

    @Test
    void eachBreakCostsTheFleetOneJumpEvenWhileTheClockStandsStill() {
        TestClock clock = TestClock.at("2019-07-30T12:00:00Z");
        List<Instance> fleet = Stream.generate(() ->
                        setup().user("-@dangerous -time", redis).clock(clock).open())
                .limit(2)
                .toList();
        for (int breaks = 0; breaks < 3; breaks++) {
            fleet.forEach(instance -> instance.ids().nextId());
            assertThat(logs.warnings()).hasSize(breaks);
            redis.dropConnections();
        }
    }

    @Test
    void aLossFirstMetByANewcomerIsReportedLate() {
        Instance old = setup().open();
        old.ids().nextIds("COMMON", 10);
        redis.call("SAVE");
        old.ids().nextIds("COMMON", 90);
        redis.restart();
        assertThat(setup().open().nextCounter("COMMON")).isEqualTo(11);
        assertThat(old.nextCounter("COMMON")).isGreaterThan(1_000_000);
        assertThat(logs.errors()).singleElement().asString().contains("to " + old.day(0) + "00000011");
    }

    @Test
    void aJumpSentAgainAfterALostReplyIsNotMadeTwice() throws IOException {
        Relay relay = lab.closeLater(new Relay(redis));
        Instance instance = Setup.on(relay.port(), lab).asUser().open();
        instance.ids().nextId();
        redis.dropConnections();
        // Connects again without touching the table.
        instance.ids().nextId(Variant.DAILY_STRICT.name());
        relay.loseNextReply();
        assertThat(instance.nextCounter("COMMON")).isBetween(26_000_000L, 26_999_999L);
    }
}
