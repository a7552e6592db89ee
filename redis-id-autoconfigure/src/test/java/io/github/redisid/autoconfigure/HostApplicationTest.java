package io.github.redisid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.support.Apps;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Server;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.RedisOperations;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.core.SessionCallback;
import org.springframework.integration.support.locks.LockRegistry;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.transaction.support.TransactionTemplate;

/** The starter changes nothing else in the application. */
class HostApplicationTest {

    @RegisterExtension
    final Lab lab = new Lab();

    private final Server redis = lab.redis();

    private ApplicationContextRunner app(String client) {
        redis.call("HSET", "DISTRIBUTE_ID:OLD", "20190730", 41);
        return Apps.on(redis, lab)
                .withPropertyValues("spring.data.redis.client-type=" + client, "redis-id.cleaner.cron=-");
    }

    /** Keys and values go through Java serialization, and commands join the transaction. */
    private static RedisTemplate<Object, Object> template(ApplicationContext context) {
        RedisTemplate<Object, Object> template = new RedisTemplate<>();
        template.setConnectionFactory(context.getBean(RedisConnectionFactory.class));
        template.setEnableTransactionSupport(true);
        template.afterPropertiesSet();
        return template;
    }

    private static SessionCallback<List<Object>> session(Function<RedisOperations<Object, Object>, List<Object>> work) {
        return new SessionCallback<>() {
            @Override
            @SuppressWarnings("unchecked")
            public <K, V> List<Object> execute(RedisOperations<K, V> operations) {
                return work.apply((RedisOperations<Object, Object>) operations);
            }
        };
    }

    private static void useEverything(ApplicationContext context) {
        assertThat(context.getBean(RedisIdGenerator.class).nextId("ORDER")).endsWith("00000001");
        assertThat(context.getBean(RedisIdCleaner.class).deleteOldDays()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void insideMulti(String client) {
        app(client)
                .run(context -> assertThat(template(context).execute(session(operations -> {
                            operations.multi();
                            operations.opsForValue().increment("mine");
                            useEverything(context);
                            return operations.exec();
                        })))
                        .containsExactly(1L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void insideAPipeline(String client) {
        app(client)
                .run(context -> assertThat(template(context).executePipelined(session(operations -> {
                            operations.opsForValue().increment("mine");
                            useEverything(context);
                            return null;
                        })))
                        .containsExactly(1L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void insideATransactionThatRollsBack(String client) {
        app(client).run(context -> {
            RedisTemplate<Object, Object> template = template(context);
            new TransactionTemplate(new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")))
                    .executeWithoutResult(transaction -> {
                        template.opsForValue().set("mine", "rolled back");
                        useEverything(context);
                        transaction.setRollbackOnly();
                    });
            assertThat(template.hasKey("mine")).isFalse();
            assertThat(context.getBean(RedisIdGenerator.class).nextId("ORDER")).endsWith("00000002");
        });
    }

    @Test
    void addsNoSchedulerExecutorLockRegistryOrLastingThread() {
        Apps.on(redis, lab).run(context -> {
            context.getBean(RedisIdGenerator.class).nextIdAsync("ORDER").join();
            context.getBean(RedisIdCleaner.class).deleteOldDays();
            assertThat(context)
                    .doesNotHaveBean(Executor.class)
                    .doesNotHaveBean(TaskScheduler.class)
                    .doesNotHaveBean(LockRegistry.class)
                    .doesNotHaveBean(ScheduledAnnotationBeanPostProcessor.class);
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("redis-"))
                    .isNotEmpty()
                    .allMatch(Thread::isDaemon);
        });
    }
}
