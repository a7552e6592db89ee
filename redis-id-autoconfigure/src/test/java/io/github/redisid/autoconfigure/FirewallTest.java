package io.github.redisid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.redisid.RedisIdGenerator;
import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.support.Apps;
import io.github.redisid.support.Firewall;
import io.github.redisid.support.Lab;
import java.io.IOException;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FirewallTest {

    @RegisterExtension
    final Lab lab = new Lab();

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void theConnectErrorIsReportedAlthoughItComesAfterTheTimeout(String client) throws IOException {
        Apps.on(lab.redis(), lab)
                .withPropertyValues(
                        "spring.data.redis.client-type=" + client,
                        "spring.data.redis.port=" + Firewall.droppingPort(lab),
                        "spring.data.redis.connect-timeout=500ms",
                        "redis-id.timeout=100ms")
                .run(context -> await().untilAsserted(
                                () -> assertThatThrownBy(context.getBean(RedisIdGenerator.class)::nextId)
                                        .isInstanceOf(RedisIdTimeoutException.class)
                                        .hasMessageFindingMatch("(?i)connect(ion)? timed out")));
    }
}
