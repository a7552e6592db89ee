package io.github.redisid.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.RedisIdGenerator;
import io.github.redisid.autoconfigure.RedisIdAutoConfiguration;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.testcontainers.service.connection.ServiceConnection;
import org.springframework.boot.testcontainers.service.connection.ServiceConnectionAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** Crosses midnight with a {@code Clock} bean, on a Redis from {@code @ServiceConnection}. */
@SpringBootTest(
        classes = MidnightTest.App.class,
        properties = {"redis-id.recovery.enabled=false", "redis-id.cleaner.cron=-"})
class MidnightTest {

    @ServiceConnection(name = "redis")
    static final GenericContainer<?> REDIS = DockerClientFactory.instance().isDockerAvailable()
            ? new GenericContainer<>("redis:8").withExposedPorts(6379)
            : new LocalRedisAsContainer();

    static final AtomicReference<Instant> NOW = new AtomicReference<>(Instant.parse("2027-01-02T23:59:59Z"));

    @ImportAutoConfiguration({
        ServiceConnectionAutoConfiguration.class,
        DataRedisAutoConfiguration.class,
        RedisIdAutoConfiguration.class
    })
    static class App {
        @Bean
        Clock clock() {
            InstantSource source = NOW::get;
            return source.withZone(ZoneOffset.UTC);
        }
    }

    @Test
    void theCounterStartsAgain(@Autowired RedisIdGenerator ids) {
        assertThat(ids.nextId("ORDER")).isEqualTo("2027010200000001");
        NOW.set(Instant.parse("2027-01-03T00:00:00Z"));
        assertThat(ids.nextId("ORDER")).isEqualTo("2027010300000001");
    }
}
