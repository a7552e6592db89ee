package io.github.redisid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Server;
import io.github.redisid.support.Twemproxy;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** A proxy that hides restarts and closes the connection on SCAN, before a server that refuses INFO. */
class TwemproxyTest {

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private final Server redis = lab.redis("--user", "default", "on", "nopass", "~*", "+@all", "-info");
    private ApplicationContextRunner app;

    @BeforeEach
    void startTheProxy() throws IOException {
        app = Twemproxy.before(redis, lab).app().withPropertyValues("redis-id.timeout=20s", "redis-id.cleaner.cron=-");
    }

    private static AtomicInteger countBrokenConnections(ApplicationContext context) {
        AtomicInteger broken = new AtomicInteger();
        context.getBean(LettuceConnectionFactory.class)
                .getRequiredNativeClient()
                .addListener(new RedisConnectionStateListener() {
                    @Override
                    public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
                        broken.incrementAndGet();
                    }
                });
        return broken;
    }

    @Test
    void oldDaysAreRemovedAndTheApplicationsConnectionIsNeverBroken() {
        redis.call("HSET", "DISTRIBUTE_ID:FOUND_BY_SCAN", "20190730", "7");
        app.run(context -> {
            AtomicInteger broken = countBrokenConnections(context);
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            StringRedisTemplate own = context.getBean(StringRedisTemplate.class);
            assertThat(own.opsForValue().increment("mine")).isEqualTo(1);
            assertThat(ids.nextId("ORDER")).endsWith("00000001");
            ids.skipPast("ORDER", "2019073000000041");

            assertThat(context.getBean(RedisIdCleaner.class).deleteOldDays()).isEqualTo(2);

            assertThat(own.opsForValue().increment("mine")).isEqualTo(2);
            assertThat(broken).hasValue(0);
        });
        assertThat(redis.hash("DISTRIBUTE_ID:ORDER")).doesNotContainKey("20190730");
        assertThat(redis.hash("DISTRIBUTE_ID:FOUND_BY_SCAN")).doesNotContainKey("20190730");
    }

    @Test
    void aCallWaitsOutARestartFromASnapshotAndRepeatsNothing() {
        app.run(context -> {
            AtomicInteger broken = countBrokenConnections(context);
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            ids.nextId("ORDER");
            redis.call("SAVE");
            long highest = ids.nextLongIds("ORDER", 10)[9];
            redis.kill();

            CompletableFuture<String> waiting = ids.nextIdAsync("ORDER");
            StringRedisTemplate own = context.getBean(StringRedisTemplate.class);
            assertThatThrownBy(() -> own.opsForValue().get("mine")).rootCause().hasMessageStartingWith("ERR ");
            redis.restart();

            assertThat(Long.parseLong(waiting.join())).isGreaterThan(highest);
            assertThat(logs.warnings()).anyMatch(line -> line.startsWith("Table ORDER jumped"));
            assertThat(logs.errors()).isEmpty();
            assertThat(broken).as("the proxy hid the restart").hasValue(0);
        });
    }

    @Test
    void aNewcomerWithNoMemoryNoticesTheRestartToo() {
        long[] highest = new long[1];
        app.run(context -> {
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            ids.nextId("ORDER");
            redis.call("SAVE");
            highest[0] = ids.nextLongIds("ORDER", 10)[9];
        });
        redis.restart();
        app.withPropertyValues("redis-id.recovery.state-dir=" + lab.folder())
                .run(context -> assertThat(
                                context.getBean(RedisIdGenerator.class).nextLongId("ORDER"))
                        .isGreaterThan(highest[0]));
        assertThat(logs.warnings()).anyMatch(line -> line.contains("another Redis process answers"));
    }
}
