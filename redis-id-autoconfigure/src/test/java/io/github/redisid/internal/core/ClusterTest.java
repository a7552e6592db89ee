package io.github.redisid.internal.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.support.Cluster;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Server;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisClusterConfiguration;

class ClusterTest {

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private final Cluster cluster = new Cluster(lab);
    private final IssuedIds issued = new IssuedIds();

    private Setup setup() {
        return new Setup(lab, new RedisClusterConfiguration(cluster.addresses()));
    }

    private Setup setup(boolean withInfo) {
        cluster.addUser(withInfo);
        return setup().asUser();
    }

    @Test
    void tablesSpreadOverThePrimariesAndTheCleanerReachesAllWithEveryClient() {
        List<String> tables = IntStream.range(0, 30).mapToObj(i -> "T" + i).toList();
        long round = 0;
        for (Client client : Client.values()) {
            Instance instance = setup().tables().client(client).open();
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
        Instance idle = setup(withInfo)
                .keyPrefix(prefix)
                .timeout(Duration.ofSeconds(30))
                .open();
        Instance busy = setup(withInfo)
                .keyPrefix(prefix)
                .timeout(Duration.ofSeconds(30))
                .open();
        issued.runAhead(busy).draw(idle);
        primary.cutOff(replica);
        issued.draw(busy, busy);
        primary.kill();

        issued.draw(idle, busy, idle);
        assertThat(Instance.jumps(idle, busy)).containsOnly(1L);
        assertThat(logs.errors()).isEmpty();
    }

    @Test
    void slotsMigrateUnderLoad() {
        Instance first = setup().open();
        Instance second = setup().client(Client.JEDIS).open();
        issued.runAhead(first);
        try (Load load = new Load(issued, first, second)) {
            load.awaitProgress();
            Stream.of(Variant.values()).forEach(variant -> cluster.migrate(variant.key(), load::awaitProgress));
            load.awaitProgress();
            assertThat(load.timeouts()).isZero();
        }
        issued.draw(first, second);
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
                setup(false).tables().timeout(Duration.ofMillis(400)).open();
        long before = await().ignoreException(RedisIdTimeoutException.class)
                .until(() -> instance.nextCounter("COMMON"), counter -> counter > 0);
        long other = instance.nextCounter(elsewhere);
        long reservations = frozen.calls("hincrby");
        frozen.freeze();
        for (int i = 1; i <= 12; i++) {
            assertThatExceptionOfType(RedisIdTimeoutException.class).isThrownBy(instance.ids()::nextId);
            assertThat(instance.nextCounter(elsewhere)).isEqualTo(other + i);
        }
        frozen.thaw();
        await().ignoreException(RedisIdTimeoutException.class).until(() -> instance.nextCounter("COMMON") > before);
        assertThat(frozen.calls("hincrby") - reservations)
                .as("not one for each call that timed out")
                .isLessThanOrEqualTo(6);
    }
}
