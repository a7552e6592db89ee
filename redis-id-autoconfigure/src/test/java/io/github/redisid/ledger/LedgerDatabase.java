package io.github.redisid.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdLedger;
import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.internal.jdbc.JdbcLedger;
import io.github.redisid.support.App;
import io.github.redisid.support.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The ledger's connection and table, on each database. */
abstract class LedgerDatabase extends OnLedger {

    private JdbcLedger ledger() throws SQLException {
        return lab.closeLater(JdbcLedger.beside(new DriverManagerDataSource(
                database().url(), database().user(), database().password())));
    }

    private static RedisIdLedger.Key key(String scope, LocalDate lastDay) {
        return new RedisIdLedger.Key("ORDER", "all", scope, lastDay);
    }

    private boolean hasTable() {
        return catchThrowable(() -> database().sql().execute("select 1 from redis_id_ledger")) == null;
    }

    @Test
    void concurrentBlocksOnNewRowsNeverOverlap() throws SQLException {
        List<JdbcLedger> ledgers = List.of(ledger(), ledger());

        List<List<Long>> ends = lab.inParallel(
                8,
                i -> IntStream.range(0, 100)
                        .mapToObj(call ->
                                ledgers.get(i % 2).advance(key("s" + call / 10, null), 100, 3) + call / 10 * 1000L)
                        .toList());

        assertThat(ends.stream().flatMap(List::stream))
                .doesNotHaveDuplicates()
                .allMatch(end -> end % 1000 >= 103 && end % 1000 <= 340);
    }

    @Test
    void noCollationMergesOrSplitsRows() throws SQLException {
        JdbcLedger ledger = ledger();
        List<String> scopes =
                List.of("", " ", "a", "A", "a ", "á", "ß", "ss", "😀", "😁", "'", "\\", "%", "x".repeat(1100));

        for (long round = 1; round <= 2; round++) {
            assertThat(scopes.stream().map(scope -> ledger.advance(key(scope, null), 0, 1)))
                    .containsOnly(round);
        }
        assertThat(ledger.advance(key("new", null), 0, 0)).isZero();
        assertThat(ledger.advance(key("new", null), Long.MAX_VALUE - 1, 1)).isEqualTo(Long.MAX_VALUE);
        assertThat(ledger.advance(key("new", null), 5, 0)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void onlyRowsThatEndedBeforeTheDayAreRemoved() throws SQLException {
        JdbcLedger ledger = ledger();
        LocalDate day = LocalDate.of(2019, 7, 30);
        ledger.advance(key("endless", null), 0, 1);
        ledger.advance(key("last", day), 0, 1);
        database()
                .sql()
                .batchUpdate(
                        "insert into redis_id_ledger (key_hash, last_day, granted) values (?, ?, 1)",
                        IntStream.range(0, 2500)
                                .mapToObj(i -> new Object[] {"old" + i, day.minusDays(1)})
                                .toList());

        assertThat(ledger.removeEndedBefore(day)).isEqualTo(2500);

        assertThat(database().sql().queryForList("select scope_name from redis_id_ledger", String.class))
                .containsOnly("endless", "last");
    }

    @Test
    void aGrantOutlivesAKillOfTheDatabase() throws SQLException {
        ledger().advance(key("", null), 40, 1);

        database().restart();

        assertThat(ledger().advance(key("", null), 0, 1)).isEqualTo(42);
    }

    @Test
    void anApplicationThatDoesNotChooseTheLedgerSendsNoStatement() {
        App app = host().with("redis-id.recovery.strategy", "jump").start();

        app.ids.nextId("ORDER");
        app.context.getBean(RedisIdCleaner.class).deleteOldDays();

        assertThat(database().connections()).isZero();
        assertThat(hasTable()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(classes = {HikariDataSource.class, DruidDataSource.class})
    void theConnectionIsDerivedFromThePoolAndClosedWithTheApplication(Class<?> pool) {
        App app = host().with("spring.datasource.type", pool.getName()).start();
        assertThat(app.context.getBean(DataSource.class)).isInstanceOf(pool);

        assertThat(app.nextCounter("ORDER")).isEqualTo(1);

        assertThat(granted("ORDER")).isEqualTo(1);
        app.close();
        await().until(() -> database().connections() == 0);
    }

    @Test
    void flywayFindsAnEmptySchema() throws IOException {
        Path migrations = lab.folder();
        Files.writeString(migrations.resolve("V1__orders.sql"), "create table orders (id int)");

        App app = host().importing(FlywayAutoConfiguration.class)
                .with("spring.flyway.locations", "filesystem:" + migrations)
                .start();

        assertThat(app.nextCounter("ORDER")).isEqualTo(1);
        assertThat(database().sql().queryForObject("select count(*) from orders", Integer.class))
                .isZero();
    }

    @Test
    void aUserWhoMayNotCreateTablesGetsTheDdlOfTheManual() {
        App.Host host = host().with("spring.datasource.username", database().addLimitedUser());
        String ddl = new Manual("docs/integrations.md", "The ledger's database")
                .blocks("sql")
                .get(0);

        assertThatThrownBy(host::start).rootCause().message().containsIgnoringWhitespaces(ddl.replace(";", ""));

        database().sql().execute(ddl);
        assertThat(host().start().nextCounter("ORDER")).isEqualTo(1);
    }

    @Test
    void theApplicationStartsWhileTheDatabaseIsDown() {
        database().kill();
        App app = host().start();
        assertThatExceptionOfType(RedisIdTimeoutException.class)
                .isThrownBy(() -> app.ids.nextId("ORDER"))
                .withMessageContaining("The ledger is not available")
                .withMessageNotContaining(database().password());

        database().restart();

        assertThat(await().ignoreException(RedisIdTimeoutException.class)
                        .until(() -> app.nextCounter("ORDER"), counter -> counter > 0))
                .isEqualTo(1);
    }
}
