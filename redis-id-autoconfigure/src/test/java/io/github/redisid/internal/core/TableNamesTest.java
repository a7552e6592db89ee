package io.github.redisid.internal.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.redisid.RedisIdGenerator;
import io.github.redisid.internal.settings.Settings;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.settings.TableSettings.Strategy;
import io.github.redisid.internal.support.Text;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class TableNamesTest extends OnOneRedis {

    @ParameterizedTest
    @ValueSource(strings = {"t_order", "shop.order-item", "tenant:42", "订单", "007", "version"})
    void anyReasonableNameWorks(String name) {
        assertThat(setup().tables().open().nextCounter(name)).isEqualTo(1);
        assertThat(redis.call("EXISTS", "DISTRIBUTE_ID:" + name)).isEqualTo(1L);
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(strings = {" ORDER", "ORDER\n", "A,B", "ORD*", "ORDER\u200B"})
    void aBadNameIsRefusedBeforeRedisHearsOfIt(String name) {
        RedisIdGenerator ids = setup().tables().open().ids();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ids.nextId(name))
                .withMessageContaining(Text.quote(name) + " is not a table name");
        assertThatIllegalArgumentException().isThrownBy(() -> ids.parse(name, "2019073000000041"));
        assertThat(redis.scripts()).isZero();
    }

    @Test
    void namesWithTheSameHashCodeKeepTheirOwnCounters() {
        Instance instance = setup().tables().open();
        assertThat(Stream.of("Aa", "Aa", "BB", "Aa", "BB").map(instance::nextCounter))
                .containsExactly(1L, 2L, 1L, 3L, 2L);
    }

    @Test
    void aNameHasAtMost128Characters() {
        Instance instance = setup().tables().open();
        assertThat(instance.nextCounter("x".repeat(128))).isEqualTo(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> instance.ids().nextId("x".repeat(129)))
                .withMessageContaining("1 to 128");
    }

    @Test
    void listedNamesMatchInAnyCaseAndOthersAreRefused() {
        Instance instance = setup().tables(TableSettings.defaults("Order")).open();
        assertThat(Stream.of("ORDER", "order", "Order", "common").map(instance::nextCounter))
                .containsExactly(1L, 2L, 3L, 1L);
        assertThat(redis.hash("DISTRIBUTE_ID:Order")).containsEntry(instance.day(0), "3");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> instance.ids().nextId("ORDERS"))
                .withMessageContainingAll("ORDERS", "redis-id.tables", "COMMON, Order");
    }

    @Test
    void anotherServicesHeartbeatLeavesAListedCommonTableAlone() {
        Instance owner = setup().tables(new TableSettings(
                        "COMMON", "", TableSettings.Layout.DAILY, 6, TableSettings.Mode.STRICT, Strategy.JUMP))
                .open();
        Instance other = setup().open();
        owner.ids().nextId();
        owner.beat();
        other.beat();
        other.beat();
        redis.call("FLUSHALL");
        other.beat();
        assertThat(owner.nextCounter("COMMON")).isBetween(260_000L, 290_000L);
    }

    @Test
    void aSecondSpellingIsRefusedOnEveryInstance() {
        Instance first = setup().tables().open();
        Instance second = setup().tables().open();
        first.ids().nextId("ORDER");

        assertThat(List.of(first, second))
                .allSatisfy(instance -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> instance.ids().nextId("order"))
                        .withMessageContaining("order differs only in case from ORDER"));

        assertThat(second.nextCounter("ORDER")).isEqualTo(2);
        assertThat(redis.call("EXISTS", "DISTRIBUTE_ID:order")).isEqualTo(0L);
    }

    @Test
    void aListedNameKeepsItsCounterWhenItsSpellingChanges() {
        Instance before = setup().tables(TableSettings.defaults("order")).open();
        Instance after = setup().tables(TableSettings.defaults("ORDER")).open();

        assertThat(Stream.of(before, after, before).map(instance -> instance.nextCounter("Order")))
                .containsExactly(1L, 2L, 3L);
        assertThat(redis.call("KEYS", "DISTRIBUTE_ID:*")).isEqualTo(List.of("DISTRIBUTE_ID:order"));
    }

    @Test
    void theHeartbeatRestoresTheSpellingAfterAFlush() {
        Instance first = setup().tables().open();
        first.ids().nextId("ORDER");
        first.beat();
        first.beat();
        redis.call("FLUSHALL");
        first.beat();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> setup().tables().open().ids().nextId("order"));
    }

    @Test
    void aNewcomerLearnsFromTheIndexThatATableHasExisted() {
        Instance first = setup().tables().open();
        first.ids().nextId("ORDER");
        first.beat();
        redis.call("DEL", "DISTRIBUTE_ID:ORDER");
        assertThat(setup().tables().open().nextCounter("ORDER")).isGreaterThan(1_000_000);
    }

    @Test
    void parsingPutsNoNameInUse() {
        Instance instance = setup().tables().open();
        assertThat(instance.ids().parse("order", "2019073000000041").counter()).isEqualTo(41);
        assertThat(redis.scripts()).isZero();
        assertThat(instance.nextCounter("ORDER")).isEqualTo(1);
    }

    @Test
    void theNumberOfTablesHasALimitInRedisAndInMemory() {
        Instance instance = setup().tables().open();
        instance.ids().nextId("FIRST");
        redis.call(
                "EVAL",
                "for i = 2, ARGV[1] do redis.call('HSET', KEYS[1], 'T' .. i, 'T' .. i .. ' daily/8 new') end",
                1,
                "DISTRIBUTE_ID.tables",
                Settings.MAX_TABLES);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> instance.ids().nextId("ONE_MORE"))
                .withMessageContaining("limit of 50,000 tables");
        IntStream.range(2, Settings.MAX_TABLES).forEach(i -> instance.ids().nextIds("T" + i, 0));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> instance.ids().nextId("ANOTHER"))
                .withMessageContaining("50,000 tables are in use");
        assertThat(instance.nextCounter("FIRST")).isEqualTo(2);
        assertThat(instance.nextCounter("COMMON")).isEqualTo(1);
        assertThat(setup().open().nextCounter(Variant.DAILY_STRICT))
                .as("listed by another application")
                .isEqualTo(1);
    }
}
