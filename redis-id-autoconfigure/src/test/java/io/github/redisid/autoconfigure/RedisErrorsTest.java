package io.github.redisid.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.local.LocalRedis;
import io.github.redisid.support.Apps;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Server;
import io.lettuce.core.AbstractRedisClient;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.ReturnType;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.Jedis;

/** Which failures are waited out, and which end a call at once. */
class RedisErrorsTest {

    @RegisterExtension
    final Lab lab = new Lab();

    private final Server redis = lab.redis();

    /** Runs, and may throw, whenever a connection is asked for. */
    private volatile Consumer<RedisConnectionFactory> trouble = factory -> {};

    private ApplicationContextRunner app(String client) {
        return Apps.on(redis, lab)
                .withPropertyValues(
                        "spring.data.redis.client-type=" + client,
                        "redis-id.cleaner.cron=-",
                        "redis-id.timeout=20s",
                        // No background commands, so that every error that Redis counts was a call's.
                        "redis-id.recovery.enabled=false");
    }

    private ApplicationContextRunner troubledApp(String client) {
        var server = new RedisStandaloneConfiguration(LocalRedis.HOST, redis.port());
        RedisConnectionFactory real =
                client.equals("jedis") ? new JedisConnectionFactory(server) : new LettuceConnectionFactory(server);
        ProxyFactory troubled = new ProxyFactory(real);
        troubled.addAdvice((MethodInterceptor) call -> {
            if (call.getMethod().getName().equals("getConnection")) {
                trouble.accept(real);
            }
            return call.proceed();
        });
        return app(client).withBean(RedisConnectionFactory.class, () -> (RedisConnectionFactory) troubled.getProxy());
    }

    /** Has Redis answer in another product's words, so that the real client wraps them as it would. */
    private static void provoke(RedisConnectionFactory factory, String error) {
        try (RedisConnection connection = factory.getConnection()) {
            connection
                    .scriptingCommands()
                    .eval(
                            "return redis.error_reply(ARGV[1])".getBytes(UTF_8),
                            ReturnType.MULTI,
                            0,
                            error.getBytes(UTF_8));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void aServerWithTooManyClientsIsWaitedFor(String client) {
        Jedis only = lab.closeLater(new Jedis(LocalRedis.HOST, redis.port(), 30_000));
        only.configSet("maxclients", "1");
        app(client).run(context -> {
            only.configResetStat();
            CompletableFuture<String> id =
                    context.getBean(RedisIdGenerator.class).nextIdAsync("ORDER");
            await().until(() -> id.isDone() || !only.info("stats").matches("(?s).*rejected_connections:[012]\\s.*"));
            only.configSet("maxclients", "100");
            assertThat(id.join()).endsWith("00000001");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void aPrimaryWithTooFewReplicasIsWaitedFor(String client) {
        app(client).run(context -> {
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            ids.nextId("ORDER");
            redis.call("CONFIG", "SET", "min-replicas-to-write", "1");
            long before = redis.scripts();
            CompletableFuture<String> id = ids.nextIdAsync("ORDER");
            await().until(() -> id.isDone() || redis.scripts() >= before + 3);
            assertThat(id).isNotDone();
            redis.call("CONFIG", "SET", "min-replicas-to-write", "0");
            assertThat(id.join()).endsWith("00000002");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void otherProductsWordsAreUnderstood(String client) {
        troubledApp(client).run(context -> {
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            for (String passing : List.of(
                    "ERR READONLY You can't write against a read only instance", "ERR redis temporary failure")) {
                AtomicInteger attempts = new AtomicInteger();
                trouble = factory -> {
                    if (attempts.incrementAndGet() <= 2) {
                        provoke(factory, passing);
                    }
                };
                assertThat(ids.nextId("ORDER")).as(passing).hasSize(16);
                assertThat(attempts).hasValueGreaterThan(2);
            }

            trouble = factory -> provoke(factory, "ERR ACL failure in script: No permissions to access a key");
            assertThatThrownBy(ids::nextId)
                    .isExactlyInstanceOf(RedisIdException.class)
                    .hasMessageContaining("Give the Redis user the permissions");

            trouble = factory -> provoke(factory, "DENIED Redis is running in protected mode");
            assertThatThrownBy(ids::nextId)
                    .isExactlyInstanceOf(RedisIdException.class)
                    .hasMessageContaining("protected mode");
        });
    }

    private static List<Runnable> bugs() {
        return List.of(
                () -> {
                    throw new IllegalStateException("a bug");
                },
                () -> {
                    throw new NoSuchElementException("a bug");
                },
                () -> {
                    throw new NoSuchMethodError("a bug");
                });
    }

    private static void assertFinal(RedisIdGenerator ids) {
        assertThatThrownBy(ids::nextId)
                .isExactlyInstanceOf(RedisIdException.class)
                .hasMessageContaining("a bug")
                .hasMessageNotContaining("is safe");
    }

    @Test
    void aBugOnABlockingClientIsNoTimeout() {
        troubledApp("jedis").run(context -> {
            for (Runnable bug : bugs()) {
                trouble = factory -> bug.run();
                assertFinal(context.getBean(RedisIdGenerator.class));
            }
        });
    }

    @Test
    void aBugWhileLettuceConnectsIsNoTimeout() {
        for (Runnable bug : bugs()) {
            var factory = new LettuceConnectionFactory(LocalRedis.HOST, redis.port()) {
                @Override
                public AbstractRedisClient getRequiredNativeClient() {
                    bug.run();
                    return super.getRequiredNativeClient();
                }
            };
            app("lettuce")
                    .withBean(RedisConnectionFactory.class, () -> factory)
                    .run(context -> assertFinal(context.getBean(RedisIdGenerator.class)));
        }
    }
}
