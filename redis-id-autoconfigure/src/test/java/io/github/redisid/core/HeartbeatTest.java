package io.github.redisid.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeartbeatTest extends OnOneRedis {

    @Test
    void anIdleInstanceLearnsOfOthersTablesAndHighsAndSoCoversABurst() {
        Instance idle = setup().tables().open();
        Instance busy = setup().tables().open();
        busy.ids().skipPast("ORDER", busy.day(0) + "70000000");
        idle.beat();
        idle.beat();
        assertThat(idle.status("ORDER").counter()).isEqualTo(70_000_000);
        redis.call("FLUSHALL");
        assertThat(idle.nextCounter("ORDER")).isGreaterThan(71_000_000);
    }

    @Test
    void itWritesNothingAndUsesNoNumbers() {
        Instance instance = setup().open();
        new Ledger().draw(instance);
        instance.beat();
        instance.beat();
        long writes = redis.calls("hset") + redis.calls("hincrby");
        long indexReads = redis.calls("hvals");
        instance.beat();
        assertThat(redis.calls("hset") + redis.calls("hincrby")).isEqualTo(writes);
        assertThat(redis.calls("hvals")).isEqualTo(indexReads);
        assertThat(redis.calls("scan")).isZero();
    }

    @Test
    void anIndexThatWasRebuiltWithOtherTablesIsReadAgain() {
        Instance watcher = setup().tables().open();
        for (String first : List.of("A", "B")) {
            redis.call("FLUSHALL");
            Stream.of(first, "LAST").forEach(setup().tables().open().ids()::nextId);

            watcher.beat();
        }
        assertThat(watcher.engine().tables()).extracting(TableStatus::name).contains("B");
    }

    @Test
    void itSkipsTablesThatHaveJustHadAReply() {
        Instance instance = setup().tables().open();
        instance.ids().nextId();
        long reads = redis.calls("hmget");
        instance.engine().heartbeat().beat(Duration.ofMinutes(1));
        assertThat(redis.calls("hmget")).isEqualTo(reads);
    }

    @Test
    void thousandsOfTablesTakeTurnsUntilOneShowsALoss() {
        Instance instance = setup().tables().open();
        IntStream.range(0, 2000)
                .mapToObj(i -> instance.ids().nextIdAsync("T" + i))
                .toList()
                .forEach(CompletableFuture::join);
        instance.beat();
        instance.beat();
        long scripts = redis.scripts();
        instance.beat();
        assertThat(redis.scripts() - scripts).isEqualTo(200 + 1);

        redis.call("FLUSHALL");
        instance.beat();
        assertThat(redis.call("DBSIZE")).as("every table and the index").isEqualTo(2001L);
    }

    @Test
    void aTableWithOtherDigitsIsLeftToThoseWhoKnowThem() {
        Path host = lab.folder();
        Instance adopter = setup().tables().open();
        setup().tables().open().ids().skipPast(Variant.DAILY_STRICT.name(), adopter.day(0) + "00000001");
        adopter.beat();
        Instance owner =
                setup().tables(Variant.DAILY_STRICT.table(6)).stateDir(host).open();
        owner.next(Variant.DAILY_STRICT);
        owner.engine().stop();
        Instance sameHost = setup().tables().stateDir(host).open();
        adopter.beat();
        sameHost.beat();

        redis.call("FLUSHALL");
        adopter.beat();
        sameHost.beat();
        assertThat(owner.nextCounter(Variant.DAILY_STRICT)).isBetween(260_000L, 280_000L);
    }
}
