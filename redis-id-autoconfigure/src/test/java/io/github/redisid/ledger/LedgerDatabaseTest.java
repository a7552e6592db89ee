package io.github.redisid.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.redisid.RedisIdLedger;
import io.github.redisid.support.App;
import io.github.redisid.support.Database;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.IsolationLevelDataSourceRouter;

class LedgerDatabaseTest extends LedgerDatabase {

    @RegisterExtension
    static final Database DATABASE = new Database(Database.Kind.H2);

    @Override
    Database database() {
        return DATABASE;
    }

    static class Routed {
        @Bean
        DataSource dataSource() {
            var router = new IsolationLevelDataSourceRouter();
            router.setTargetDataSources(Map.of());
            router.setDefaultTargetDataSource(new DriverManagerDataSource("jdbc:h2:mem:routed"));
            return router;
        }
    }

    static class Marked {
        @Bean(defaultCandidate = false)
        @Qualifier("redisId")
        DataSource redisIdDataSource() {
            return DataSourceBuilder.create()
                    .url(DATABASE.url())
                    .username(DATABASE.user())
                    .password(DATABASE.password())
                    .build();
        }
    }

    static class OwnLedger implements RedisIdLedger {
        private final Map<Key, Long> values = new ConcurrentHashMap<>();

        @Override
        public long advance(Key key, long atLeast, long by) {
            return values.compute(key, (same, value) -> Math.max(value == null ? 0 : value, atLeast) + by);
        }

        @Override
        public int removeEndedBefore(LocalDate day) {
            throw new AssertionError("The cleaner is off");
        }
    }

    @Test
    void whereTheConnectionCannotBeDerivedTheReportNamesTheBeanThatHelps() {
        assertThatThrownBy(host().beans(Routed.class)::start)
                .rootCause()
                .hasMessageContainingAll("IsolationLevelDataSourceRouter", "@Qualifier(\"redisId\")");

        assertThat(host().beans(Routed.class, Marked.class).start().nextCounter("ORDER"))
                .isEqualTo(1);
        assertThat(granted("ORDER")).isEqualTo(1);
    }

    @Test
    void aLedgerBeanStandsInForSql() {
        App app = host().beans(OwnLedger.class).start();
        app.ids.nextIds("ORDER", 41);
        redis.call("FLUSHALL");

        assertThat(app.nextCounter("ORDER")).isEqualTo(42);
        assertThat(DATABASE.connections()).isZero();
    }
}
