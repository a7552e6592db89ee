package io.github.redisid.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.internal.support.Threads;
import io.github.redisid.local.LocalRedis;
import io.github.redisid.support.Firewall;
import io.github.redisid.support.Lab;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.SocketOptions;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

class ScriptRunnerTest {

    private static final Duration LONGER_THAN_THE_TEST = Duration.ofMinutes(1);

    @RegisterExtension
    final Lab lab = new Lab();

    private RedisConnectionFactory factory(String client, int port) {
        var server = new RedisStandaloneConfiguration(LocalRedis.HOST, port);
        if (client.equals("jedis")) {
            var jedis = new JedisConnectionFactory(
                    server,
                    JedisClientConfiguration.builder()
                            .connectTimeout(LONGER_THAN_THE_TEST)
                            .build());
            jedis.start();
            lab.closeLater(jedis::destroy);
            return jedis;
        }
        ClientOptions options = ClientOptions.builder()
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(LONGER_THAN_THE_TEST)
                        .build())
                .build();
        var lettuce = new LettuceConnectionFactory(
                server,
                LettuceClientConfiguration.builder().clientOptions(options).build());
        lettuce.start();
        lab.closeLater(lettuce::destroy);
        return lettuce;
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void commandsThatTimeOutBehindAFirewallDoNotPileUp(String client) throws IOException {
        ScriptRunner runner = new ScriptRunner(
                factory(client, Firewall.droppingPort(lab)), Duration.ofMillis(100), Threads.scheduler("test"));
        lab.closeLater(runner::close);
        List<WeakReference<byte[]>> keys = new ArrayList<>();
        // In rounds, because the first may time out while classes load, before any thread is stuck.
        for (int round = 0; round < 10; round++) {
            List<CompletableFuture<Throwable>> failures = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                byte[] key = "key".getBytes(UTF_8);
                keys.add(new WeakReference<>(key));
                failures.add(runner.run(Script.of("return {}"), key, new byte[0][])
                        .handle((reply, failure) -> failure.getCause()));
            }
            assertThat(failures).map(CompletableFuture::join).hasOnlyElementsOfType(RedisIdTimeoutException.class);
        }

        // Looked at right away, because an attempt to connect that ends would clear any pile.
        System.gc();
        assertThat(keys.stream().filter(key -> key.get() != null).count())
                .as("the few that threads are still busy with")
                .isLessThan(100);
    }
}
