package io.github.redisid.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.local.LocalRedis;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Server;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class ClusterTest {

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private final Cluster cluster = new Cluster(lab);
    private final Ledger ledger = new Ledger();

    @Test
    void tablesSpreadOverThePrimariesAndTheCleanerReachesAllWithEveryClient() {
        List<String> tables = IntStream.range(0, 30).mapToObj(i -> "T" + i).toList();
        long round = 0;
        for (Client client : Client.values()) {
            Instance instance = cluster.setup().tables().client(client).open();
            assertThat(tables.stream().map(instance::nextCounter))
                    .as(client.name())
                    .containsOnly(++round);
            tables.stream()
                    .map(table -> "DISTRIBUTE_ID:" + table)
                    .forEach(key -> cluster.firstOwnerOf(key).call("HSET", key, "20190730", 1));
            assertThat(instance.engine().cleaner().deleteOldDays())
                    .as(client.name())
                    .isEqualTo(30);
        }
        assertThat(cluster.primaries).allMatch(node -> (Long) node.call("DBSIZE") >= 5);
    }

    @ParameterizedTest(name = "INFO allowed: {0}")
    @ValueSource(booleans = {true, false})
    void failoverToAReplicaThatMissedWrites(boolean withInfo) {
        // One hash tag puts every variant on the node that fails.
        String prefix = "{ids}:";
        Server primary = cluster.firstOwnerOf(prefix);
        Server replica = cluster.addReplicaOf(primary);
        Instance idle = cluster.setup(withInfo)
                .keyPrefix(prefix)
                .timeout(Duration.ofSeconds(30))
                .open();
        Instance busy = cluster.setup(withInfo)
                .keyPrefix(prefix)
                .timeout(Duration.ofSeconds(30))
                .open();
        ledger.runAhead(busy).draw(idle);
        primary.cutOff(replica);
        ledger.draw(busy, busy);
        primary.kill();

        ledger.draw(idle, busy, idle);
        assertThat(Instance.jumps(idle, busy)).containsOnly(1L);
        assertThat(logs.errors()).isEmpty();
    }

    @Test
    void slotsMigrateUnderLoad() {
        Instance first = cluster.setup().open();
        Instance second = cluster.setup().client(Client.JEDIS).open();
        ledger.runAhead(first);
        try (Load load = new Load(ledger, first, second)) {
            load.awaitProgress();
            Stream.of(Variant.values()).forEach(variant -> cluster.migrate(variant.key(), load::awaitProgress));
            load.awaitProgress();
            assertThat(load.timeouts()).isZero();
        }
        ledger.draw(first, second);
        assertThat(Instance.jumps(first, second)).containsOnly(1L);
    }

    @Test
    void aFrozenNodeHoldsUpOnlyItsOwnTablesAndQueuesNoCommands() {
        Server frozen = cluster.firstOwnerOf("DISTRIBUTE_ID:COMMON");
        String elsewhere = IntStream.range(0, 30)
                .mapToObj(i -> "T" + i)
                .filter(table -> !cluster.firstOwnerOf("DISTRIBUTE_ID:" + table).equals(frozen))
                .findFirst()
                .orElseThrow();
        Instance instance =
                cluster.setup(false).tables().timeout(Duration.ofMillis(400)).open();
        long before = await().ignoreException(RedisIdTimeoutException.class)
                .until(() -> instance.nextCounter("COMMON"), counter -> counter > 0);
        long other = instance.nextCounter(elsewhere);
        long reservations = frozen.calls("hincrby");
        frozen.freeze();
        for (int i = 1; i <= 4; i++) {
            assertThatExceptionOfType(RedisIdTimeoutException.class).isThrownBy(instance.ids()::nextId);
            assertThat(instance.nextCounter(elsewhere)).isEqualTo(other + i);
        }
        frozen.thaw();
        await().ignoreException(RedisIdTimeoutException.class).until(() -> instance.nextCounter("COMMON") > before);
        assertThat(frozen.calls("hincrby") - reservations).isLessThanOrEqualTo(2);
    }

    @Test
    void withoutInfoTheReplyToACommandThatLettuceSentAgainIsNotTrusted() {
        Instance idle = cluster.setup(false).open();
        Instance busy = cluster.setup(false).open();
        Server node = cluster.firstOwnerOf("DISTRIBUTE_ID:COMMON");
        idle.ids().nextId();
        busy.ids().nextIds("COMMON", 100);

        // The command waits in Redis while the counter is rolled back and the connection is cut.
        try (Jedis admin = new Jedis(LocalRedis.HOST, node.port())) {
            admin.hset("DISTRIBUTE_ID:COMMON", idle.day(0), "1");
            admin.clientPause(30_000, redis.clients.jedis.args.ClientPauseMode.WRITE);
            CompletableFuture<String> id = idle.ids().nextIdAsync("COMMON");
            await().until(() -> admin.clientList().contains("flags=b"));
            node.call("CLIENT", "KILL", "USER", "app");
            admin.clientUnpause();
            assertThat(idle.ids().parse("COMMON", id.join()).counter()).isGreaterThan(1_000_000);
        }
    }
}
