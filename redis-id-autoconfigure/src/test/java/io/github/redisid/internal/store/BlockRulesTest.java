package io.github.redisid.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisid.internal.client.ScriptRunner;
import io.github.redisid.internal.support.Failures;
import io.github.redisid.internal.support.Retries;
import io.github.redisid.internal.support.Threads;
import io.github.redisid.local.LocalRedis;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Server;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/** Each rule of the script that shares a block, with requests that are sent again or late as a client could send them. */
class BlockRulesTest {

    private static final String KEY = "DISTRIBUTE_ID:ORDER";

    @RegisterExtension
    final Lab lab = new Lab();

    private final Server redis = lab.redis();
    private final BlockStore store = connect();

    private BlockStore connect() {
        var factory = new JedisConnectionFactory(
                new RedisStandaloneConfiguration(LocalRedis.HOST, redis.port()),
                JedisClientConfiguration.builder().build());
        factory.afterPropertiesSet();
        lab.closeLater(factory::destroy);
        return new BlockStore(new ScriptRunner(factory, Duration.ofSeconds(30), Threads.scheduler("test")));
    }

    private BlockStore.Reply ask(long count, long high, BlockStore.Offer offer) {
        var request = new BlockStore.Request("20190730", count, 9999, high, 0, 0, 0, 77, 1, 0, 0, true, offer);
        // A pool finds a dead connection only by using it.
        return Retries.await(
                () -> store.run(KEY, request), Duration.ofSeconds(30), last -> Failures.retryable("" + last));
    }

    private BlockStore.Reply ask(long count) {
        return ask(count, 0, BlockStore.Offer.NONE);
    }

    private BlockStore.Offer fetched(long start, long end) {
        return new BlockStore.Offer(ask(1).ticket(), start, end, 0, false);
    }

    @Test
    void aBlockThatBeginsAtTheLimitExtendsItAndAnyOtherMovesTheCounter() {
        assertThat(ask(8, 0, fetched(0, 10)).counter()).isEqualTo(8);
        assertThat(ask(5, 0, new BlockStore.Offer(ask(5).ticket(), 10, 13, 0, false))
                        .counter())
                .isEqualTo(13);
        assertThat(ask(1, 0, fetched(50, 60)).counter()).isEqualTo(51);
    }

    @Test
    void onlyOneCallerHasTheTicketUntilItLapses() {
        String first = ask(1).ticket();
        String[] parts = first.split("-", 2);

        assertThat(first).isNotEmpty();
        redis.call("HSET", KEY, "20190730:ticket", (System.currentTimeMillis() + 900) + "-" + parts[1]);
        assertThat(ask(1).ticket()).isEmpty();
        assertThat(await().until(() -> ask(1).ticket(), ticket -> !ticket.isEmpty()))
                .isNotEqualTo(first);
    }

    @Test
    void anOfferThatIsSentAgainAfterAFlushIsIgnored() {
        BlockStore.Offer offer = fetched(0, 10);
        ask(10, 0, offer);
        redis.call("FLUSHALL");
        // The request that got the ticket is sent again too.
        ask(1);

        assertThat(ask(10, 0, offer).status()).isEqualTo(BlockStore.Status.EMPTY);
    }

    @Test
    void anotherServerDropsTheBlock() {
        ask(1, 0, fetched(0, 10));
        redis.call("SAVE");
        ask(5);
        redis.restart();

        assertThat(ask(1).status()).isEqualTo(BlockStore.Status.EMPTY);
    }

    @Test
    void anotherServerDropsTheTicket() {
        BlockStore.Offer offer = fetched(0, 10);
        redis.call("SAVE");
        ask(5, 0, offer);
        redis.restart();

        assertThat(ask(5, 0, offer).status()).isEqualTo(BlockStore.Status.EMPTY);
    }

    @Test
    void aCounterBelowTheCallersHighDropsTheBlock() {
        ask(5, 0, fetched(0, 10));
        redis.call("HSET", KEY, "20190730", 2);

        assertThat(ask(1, 5, BlockStore.Offer.NONE))
                .extracting(BlockStore.Reply::status, BlockStore.Reply::limit)
                .containsExactly(BlockStore.Status.EMPTY, 5L);
    }

    @Test
    void aLimitWhoseCounterWasRemovedGrantsNothing() {
        ask(5, 0, fetched(0, 10));
        redis.call("HDEL", KEY, "20190730");

        assertThat(ask(1).status()).isEqualTo(BlockStore.Status.EMPTY);
    }

    @Test
    void aServerThatCannotBeIdentifiedKeepsNoSpare() {
        redis.call("ACL", "SETUSER", "default", "-info");
        Function<BlockStore.Offer, BlockStore.Reply> unidentified = offer -> store.run(
                        KEY, new BlockStore.Request("20190730", 1, 9999, 0, 0, 0, 0, 77, 1, 0, 0, false, offer))
                .join();

        BlockStore.Reply first = unidentified.apply(BlockStore.Offer.NONE);
        assertThat(unidentified
                        .apply(new BlockStore.Offer(first.ticket(), 0, 10, 0, false))
                        .counter())
                .isEqualTo(1);

        assertThat(first.identified()).isFalse();
        assertThat(unidentified.apply(BlockStore.Offer.NONE).status()).isEqualTo(BlockStore.Status.EMPTY);
    }
}
