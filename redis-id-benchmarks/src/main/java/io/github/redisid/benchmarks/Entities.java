package io.github.redisid.benchmarks;

import com.baomidou.mybatisplus.autoconfigure.MybatisPlusAutoConfiguration;
import io.github.redisid.entity.RedisId;
import io.github.redisid.entity.RedisIdEntityAutoConfiguration;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.util.List;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.jspecify.annotations.Nullable;
import org.mybatis.spring.SqlSessionTemplate;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.data.jdbc.autoconfigure.DataJdbcRepositoriesAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Inserts entities into H2 in memory, in one transaction, with each library. */
@State(Scope.Benchmark)
public class Entities {

    static final String OWN_KEYS = "own";

    private static final int ROWS = 5000;

    /** How the rows reach the database. */
    public enum Way {
        JPA("JPA, in JDBC batches of 100"),
        MYBATIS_EACH("MyBatis, a statement for each row"),
        MYBATIS_ALL("MyBatis, one statement"),
        JDBC_EACH("Spring Data JDBC, `insert`"),
        JDBC_ALL("Spring Data JDBC, `insertAll`");

        final String title;

        Way(String title) {
            this.title = title;
        }
    }

    @Param("JPA")
    Way way = Way.JPA;

    /** A mode of ours, or {@link #OWN_KEYS}. */
    @Param("strict")
    String keys = "";

    private ConfigurableApplicationContext context;

    @Entity(name = "marked")
    static class Marked {
        @Id
        @org.springframework.data.annotation.Id
        @RedisId("ROW")
        @Nullable
        Long id;
    }

    interface Mapper {
        @Insert("insert into marked values (#{id})")
        void one(Marked row);

        @Insert(
                "<script>insert into marked values <foreach collection='list' item='row' separator=','>(#{row.id})</foreach></script>")
        void all(List<Marked> rows);
    }

    @AutoConfigurationPackage
    @ImportAutoConfiguration({
        DataSourceAutoConfiguration.class,
        JdbcTemplateAutoConfiguration.class,
        HibernateJpaAutoConfiguration.class,
        DataJdbcRepositoriesAutoConfiguration.class,
        MybatisPlusAutoConfiguration.class,
        RedisIdEntityAutoConfiguration.class
    })
    static class WithLibraries {}

    @Setup
    public void open() {
        context = App.start(
                List.of(App.WithStarter.class, WithLibraries.class),
                "mybatis-plus.global-config.banner=false",
                "logging.level.org.mybatis=error",
                "spring.jpa.properties.hibernate.jdbc.batch_size=100",
                "redis-id.tables.ROW.mode=" + (keys.equals(OWN_KEYS) ? "strict" : keys));
        context.getBean(SqlSessionTemplate.class).getConfiguration().addMapper(Mapper.class);
    }

    @TearDown(Level.Invocation)
    public void checkAndEmptyTheTable() {
        if (new JdbcTemplate(context.getBean(DataSource.class)).update("delete from marked") != ROWS) {
            throw new IllegalStateException("Rows are missing");
        }
    }

    @TearDown
    public void close() {
        context.close();
    }

    @Benchmark
    public void insert() {
        List<Marked> rows = LongStream.rangeClosed(1, ROWS).mapToObj(this::row).toList();
        Mapper mapper = context.getBean(SqlSessionTemplate.class).getMapper(Mapper.class);
        JdbcAggregateTemplate jdbc = context.getBean(JdbcAggregateTemplate.class);
        new TransactionTemplate(context.getBean(PlatformTransactionManager.class)).executeWithoutResult(transaction -> {
            switch (way) {
                case JPA ->
                    rows.forEach(SharedEntityManagerCreator.createSharedEntityManager(
                            context.getBean(EntityManagerFactory.class))::persist);
                case MYBATIS_EACH -> rows.forEach(mapper::one);
                case MYBATIS_ALL -> mapper.all(rows);
                case JDBC_EACH -> rows.forEach(jdbc::insert);
                case JDBC_ALL -> jdbc.insertAll(rows);
            }
        });
    }

    private Marked row(long number) {
        Marked row = new Marked();
        row.id = keys.equals(OWN_KEYS) ? number : null;
        return row;
    }
}
