package io.github.redisid.benchmarks;

import io.github.redisid.entity.RedisId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/** Spring Data JPA's {@code saveAll} of 10,000 entities into H2 in memory, in JDBC batches of 100. */
@State(Scope.Benchmark)
public class Entities {

    private static final int ROWS = 10_000;

    /** A mode of ours, or "sequence" for the database's own keys. */
    @Param("strict")
    String keys = "";

    private ConfigurableApplicationContext context;

    @Entity(name = "marked")
    static class Marked {
        @Id
        @RedisId("ROW")
        @Nullable
        Long id;
    }

    @Entity(name = "sequenced")
    static class Sequenced {
        @Id
        @GeneratedValue
        @Nullable
        Long id;
    }

    interface Markeds extends JpaRepository<Marked, Long> {}

    interface Sequenceds extends JpaRepository<Sequenced, Long> {}

    @AutoConfigurationPackage
    @EnableJpaRepositories(considerNestedRepositories = true)
    @ImportAutoConfiguration({DataSourceAutoConfiguration.class, HibernateJpaAutoConfiguration.class})
    static class WithJpa {}

    @Setup
    public void open() {
        context = App.start(
                List.of(App.WithStarter.class, WithJpa.class),
                "spring.jpa.properties.hibernate.jdbc.batch_size=100",
                "redis-id.tables[0].name=ROW",
                "redis-id.tables[0].mode=" + (keys.equals("buffered") ? keys : "strict"));
    }

    @TearDown(Level.Iteration)
    public void emptyTables() {
        context.getBean(Markeds.class).deleteAllInBatch();
        context.getBean(Sequenceds.class).deleteAllInBatch();
    }

    @TearDown
    public void close() {
        context.close();
    }

    @Benchmark
    public List<?> saveAll() {
        return keys.equals("sequence")
                ? context.getBean(Sequenceds.class)
                        .saveAll(Stream.generate(Sequenced::new).limit(ROWS).toList())
                : context.getBean(Markeds.class)
                        .saveAll(Stream.generate(Marked::new).limit(ROWS).toList());
    }
}
