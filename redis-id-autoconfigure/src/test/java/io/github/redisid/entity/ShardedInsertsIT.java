package io.github.redisid.entity;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.autoconfigure.MybatisPlusAutoConfiguration;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.support.Apps;
import io.github.redisid.support.Database;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Server;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Two applications insert millis keys into 16 MariaDB tables while Redis is killed. Needs {@code mariadbd} on PATH. */
class ShardedInsertsIT {

    private static final int SHARDS = 16;
    private static final int THREADS = 8;
    private static final int ROWS_PER_THREAD = 4000;

    @RegisterExtension
    static final Database DATABASE = new Database(Database.Kind.MARIADB, "--innodb-flush-log-at-trx-commit=0");

    @RegisterExtension
    final Lab lab = new Lab();

    /** For MyBatis, whose statements can choose their table. */
    static class Payment {
        @RedisId("PAYMENT")
        Long id;
    }

    interface Payments {
        @org.apache.ibatis.annotations.Insert("insert into payment_${id % 16} values (#{id})")
        int insert(Payment payment);
    }

    @Entity(name = "refund")
    static class Refund {
        @Id
        @RedisId("PAYMENT")
        Long id;
    }

    @Test
    void noKeyRepeatsAndTheTablesAreEven() {
        Server redis = lab.redis();
        JdbcTemplate sql = DATABASE.sql();
        IntStream.range(0, SHARDS)
                .forEach(shard -> sql.execute("create table payment_" + shard + " (id bigint primary key)"));
        sql.execute("create table refund (id bigint primary key)");
        application(redis)
                .run(first -> application(redis).run(second -> {
                    // Ahead of the clock, as after a jump, so that a rollback would really repeat keys.
                    first.getBean(RedisIdGenerator.class)
                            .skipPast("PAYMENT", System.currentTimeMillis() + 9000 + "000000");
                    redis.call("SAVE");
                    List<Payments> mappers = Stream.of(first, second)
                            .map(ShardedInsertsIT::mapper)
                            .toList();
                    AtomicInteger inserted = new AtomicInteger();
                    lab.inParallel(THREADS, thread -> {
                        for (int row = 0; row < ROWS_PER_THREAD; row++) {
                            mappers.get(thread % 2).insert(new Payment());
                            if (inserted.incrementAndGet() % 8000 == 4000) {
                                redis.restart();
                            }
                        }
                        return thread;
                    });
                    second.getBean(jakarta.persistence.EntityManagerFactory.class)
                            .runInTransaction(entities -> entities.persist(new Refund()));
                }));

        List<List<Long>> shards = IntStream.range(0, SHARDS)
                .mapToObj(shard -> sql.queryForList("select id from payment_" + shard, Long.class))
                .toList();
        int even = THREADS * ROWS_PER_THREAD / SHARDS;
        assertThat(shards).allMatch(shard -> Math.abs(shard.size() - even) <= 0.15 * even);
        assertThat(shards.stream()
                        .flatMap(List::stream)
                        .map(id -> id / 10)
                        .distinct()
                        .count())
                .isEqualTo(THREADS * ROWS_PER_THREAD);
        assertThat(sql.queryForObject("select id from refund", String.class)).hasSize(19);
    }

    private ApplicationContextRunner application(Server redis) {
        return Apps.on(redis, lab)
                .withInitializer(context -> AutoConfigurationPackages.register(
                        (BeanDefinitionRegistry) context, getClass().getPackageName()))
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class,
                        MybatisPlusAutoConfiguration.class,
                        HibernateJpaAutoConfiguration.class,
                        RedisIdEntityAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Refund.class.getName()))
                .withPropertyValues(DATABASE.properties())
                .withPropertyValues(
                        "redis-id.timeout=10s",
                        "redis-id.tables[0].name=PAYMENT",
                        "redis-id.tables[0].layout=millis",
                        "redis-id.recovery.enabled=" + (System.getProperty("unprotected") == null));
    }

    private static Payments mapper(ApplicationContext context) {
        SqlSessionTemplate session = context.getBean(SqlSessionTemplate.class);
        session.getConfiguration().addMapper(Payments.class);
        return session.getMapper(Payments.class);
    }
}
