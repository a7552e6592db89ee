package io.github.redisid.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.RedisIdGenerator;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.testcontainers.service.connection.ServiceConnection;
import org.springframework.context.annotation.Bean;

// manual:begin
@SpringBootTest(properties = {"redis-id.recovery.enabled=false", "redis-id.cleaner.cron=-"})
class MidnightTest {
    @ServiceConnection(name = "redis")
    static final GenericContainer<?> REDIS = new GenericContainer<>("redis:8").withExposedPorts(6379);

    static final AtomicReference<Instant> NOW = new AtomicReference<>(Instant.parse("2027-01-02T23:59:59Z"));

    @TestConfiguration
    static class Time {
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
// manual:end
