package io.github.redisid.autoconfigure;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.core.Engine;
import io.github.redisid.core.Settings;
import java.time.Clock;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Provides {@link RedisIdGenerator} and {@link RedisIdCleaner}, unless the application has a generator of its own. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration",
            "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration"
        })
public final class RedisIdAutoConfiguration {

    private static final String QUALIFIER = "redisId";

    @Bean
    static IntegrationSchedulerFallback redisIdIntegrationSchedulerFallback() {
        return new IntegrationSchedulerFallback();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBean(RedisConnectionFactory.class)
    @ConditionalOnMissingBean(RedisIdGenerator.class)
    @ImportRuntimeHints(RedisIdRuntimeHints.class)
    static class Beans {

        private final Environment environment;
        private final RedisIdProperties properties;

        Beans(Environment environment) {
            this.environment = environment;
            this.properties = PropertiesBinder.bind(environment);
        }

        @Bean
        Engine redisIdEngine(
                @Qualifier(QUALIFIER) ObjectProvider<RedisConnectionFactory> marked,
                ObjectProvider<Clock> clocks,
                ListableBeanFactory beans) {
            RedisConnectionFactory factory = marked.getIfUnique(() -> onlyFactory(beans));
            Clock clock = clocks.getIfUnique(Clock::systemDefaultZone);
            Settings settings = SettingsCheck.toSettings(properties, clock.getZone());
            return new Engine(factory, RedisAddress.of(factory, environment), settings, clock);
        }

        @Bean
        RedisIdGenerator redisIdGenerator(Engine engine) {
            return engine.generator();
        }

        @Bean
        @ConditionalOnMissingBean
        RedisIdCleaner redisIdCleaner(Engine engine) {
            return engine.cleaner();
        }

        @Bean
        EngineLifecycle redisIdLifecycle(Engine engine) {
            return new EngineLifecycle(engine, SettingsCheck.cron(properties));
        }

        private static RedisConnectionFactory onlyFactory(ListableBeanFactory beans) {
            return beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique(() -> {
                throw new InvalidSetupException(
                        "redis-id cannot tell which Redis connection factory to use: "
                                + String.join(", ", beans.getBeanNamesForType(RedisConnectionFactory.class)) + ".",
                        "Mark exactly one of them with @Qualifier(\"" + QUALIFIER + "\"), or with @Primary.");
            });
        }
    }
}
