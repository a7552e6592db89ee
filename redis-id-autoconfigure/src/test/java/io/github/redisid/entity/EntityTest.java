package io.github.redisid.entity;

import io.github.redisid.support.Apps;
import io.github.redisid.support.Lab;
import io.github.redisid.support.TestClock;
import java.time.Clock;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** The base of each adapter's test: an application with Redis, H2 and a fixed day. */
abstract class EntityTest {

    static final long FIRST = 2019073000000001L;

    @RegisterExtension
    final Lab lab = new Lab();

    ApplicationContextRunner app(Class<?>... autoConfigurations) {
        return Apps.on(lab.redis(), lab)
                .withInitializer(context -> AutoConfigurationPackages.register(
                        (BeanDefinitionRegistry) context, EntityTest.class.getPackageName()))
                .withConfiguration(
                        AutoConfigurations.of(DataSourceAutoConfiguration.class, RedisIdEntityAutoConfiguration.class))
                .withConfiguration(AutoConfigurations.of(autoConfigurations))
                .withBean(Clock.class, () -> TestClock.at("2019-07-30T12:00:00Z"))
                .withPropertyValues(
                        "redis-id.timeout=10s",
                        "redis-id.tables[0]=ORDER",
                        "redis-id.tables[1].name=INVOICE",
                        "redis-id.tables[1].prefix=INV-");
    }

    static JdbcTemplate sql(ApplicationContext context) {
        return new JdbcTemplate(context.getBean(javax.sql.DataSource.class));
    }
}
