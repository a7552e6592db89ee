package io.github.redisid.entity;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.support.Apps;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Server;
import io.github.redisid.support.TestClock;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.jdbc.core.ColumnMapRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The base of the entity tests: an application with Redis, H2 and a fixed day. */
abstract class EntityTest {

    static final long FIRST = 2019073000000001L;

    @RegisterExtension
    final Lab lab = new Lab();

    Server redis;
    ApplicationContext context;

    ApplicationContextRunner app(Class<?>... autoConfigurations) {
        redis = lab.redis();
        return Apps.on(redis, lab)
                .withInitializer(app -> AutoConfigurationPackages.register(
                        (BeanDefinitionRegistry) app, EntityTest.class.getPackageName()))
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

    static ApplicationContextRunner withDeliveries(ApplicationContextRunner app) {
        return app.withPropertyValues(
                "redis-id.tables[2].name=DELIVERY",
                "redis-id.tables[2].pattern=DN-{warehouse}-{date:yyyyMM}-{seq:4}",
                "redis-id.tables[2].scope=warehouse",
                "redis-id.tables[2].recovery=none",
                "redis-id.tables[3].name=SLIP",
                "redis-id.tables[3].pattern={date:yyMMdd}{dock:2}{seq:3}",
                "redis-id.tables[3].recovery=none");
    }

    ApplicationContextRunner jpa(Class<?>... entities) {
        String[] names = Stream.of(entities).map(Class::getName).toArray(String[]::new);
        return app(HibernateJpaAutoConfiguration.class)
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(names));
    }

    void run(ApplicationContextRunner app, Runnable test) {
        app.run(started -> {
            assertThat(started).hasNotFailed();
            context = started;
            test.run();
        });
    }

    <T> T inTransaction(Supplier<T> work) {
        return new TransactionTemplate(context.getBean(PlatformTransactionManager.class)).execute(status -> work.get());
    }

    void commit(Runnable work) {
        new TransactionTemplate(context.getBean(PlatformTransactionManager.class))
                .executeWithoutResult(status -> work.run());
    }

    EntityManager entityManager() {
        return SharedEntityManagerCreator.createSharedEntityManager(context.getBean(EntityManagerFactory.class));
    }

    <T> JpaRepository<T, Object> repository(Class<T> type) {
        return new SimpleJpaRepository<>(type, entityManager());
    }

    JdbcTemplate sql() {
        return new JdbcTemplate(context.getBean(DataSource.class));
    }

    void assertRows(String query, List<?>... expected) {
        List<List<?>> rows = sql().query(
                        query,
                        (result, index) -> row(new ColumnMapRowMapper()
                                .mapRow(result, index)
                                .values()
                                .toArray()));
        assertThat(rows).as(query).containsExactly(expected);
    }

    static List<?> row(Object... values) {
        return Arrays.asList(values);
    }

    static String invoice(int index) {
        return "INV-" + (FIRST + index);
    }
}
