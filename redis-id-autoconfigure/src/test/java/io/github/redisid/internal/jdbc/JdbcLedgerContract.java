package io.github.redisid.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdLedger;
import io.github.redisid.support.Database;
import io.github.redisid.support.Lab;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What the ledger promises on every database. */
abstract class JdbcLedgerContract {

    static final LocalDate DAY = LocalDate.of(2027, 1, 2);
    static final RedisIdLedger.Key ORDER = new RedisIdLedger.Key("ORDER", "20270102", "", DAY);

    @RegisterExtension
    final Lab lab = new Lab();

    abstract Database database();

    String url() {
        return database().url();
    }

    JdbcLedger ledger() {
        return ledger(database().user());
    }

    private JdbcLedger ledger(String user) {
        try {
            return lab.closeLater(JdbcLedger.beside(
                    new DriverManagerDataSource(url(), user, database().password())));
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void addsToTheHigherOfTheValueAndTheFloor() {
        JdbcLedger ledger = ledger();
        assertThat(ledger.advance(ORDER, 0, 0)).isZero();
        assertThat(ledger.advance(ORDER, 0, 5)).isEqualTo(5);
        assertThat(ledger.advance(ORDER, 3, 0)).isEqualTo(5);
        assertThat(ledger.advance(ORDER, 3, 1)).isEqualTo(6);
        assertThat(ledger.advance(ORDER, 40, 0)).isEqualTo(40);
        assertThat(ledger.advance(ORDER, 100, 2)).isEqualTo(102);
        assertThat(ledger.advance(scope("new"), 7, 2)).isEqualTo(9);
    }

    @Test
    void usesTheWholeRangeOfALongAndNoMore() {
        JdbcLedger ledger = ledger();
        assertThat(ledger.advance(ORDER, Long.MAX_VALUE - 4, 1)).isEqualTo(Long.MAX_VALUE - 3);
        assertThat(ledger.advance(ORDER, Long.MAX_VALUE - 2, 1)).isEqualTo(Long.MAX_VALUE - 1);
        assertThat(ledger.advance(ORDER, 0, 1)).isEqualTo(Long.MAX_VALUE);
        assertThatThrownBy(() -> ledger.advance(ORDER, 0, 1)).isInstanceOf(RedisIdException.class);
        assertThatThrownBy(() -> ledger.advance(scope("new"), Long.MAX_VALUE, 1))
                .isInstanceOf(RedisIdException.class);
        assertThatThrownBy(() -> ledger.advance(ORDER, 0, -1)).isInstanceOf(RedisIdException.class);
        assertThat(ledger.advance(ORDER, 0, 0)).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void keysThatDifferAtAllAreDifferentRows() {
        List<RedisIdLedger.Key> keys = Stream.concat(
                        Stream.of(
                                        "",
                                        " ",
                                        "e",
                                        "E",
                                        "e ",
                                        "é",
                                        "e\u0301",
                                        "😀",
                                        "😁",
                                        "?",
                                        "\ud83d",
                                        "\ud83e",
                                        "\0",
                                        "票",
                                        "\\u7968",
                                        "'",
                                        "\"",
                                        "\\",
                                        "'; drop table redis_id_ledger; --",
                                        "😀".repeat(1099) + "a",
                                        "😀".repeat(1099) + "b")
                                .map(JdbcLedgerContract::scope),
                        Stream.of(
                                new RedisIdLedger.Key("ab", "", "", null),
                                new RedisIdLedger.Key("a", "b", "", null),
                                new RedisIdLedger.Key("a", "", "b", null),
                                new RedisIdLedger.Key("", "", "", null),
                                new RedisIdLedger.Key("票".repeat(128), "p".repeat(40), "", null)))
                .toList();
        JdbcLedger ledger = ledger();
        assertThat(keys.stream().map(key -> ledger.advance(key, 0, 1))).containsOnly(1L);
        assertThat(keys.stream().map(key -> ledger.advance(key, 0, 1))).containsOnly(2L);
    }

    @Test
    void theStoredFormatIsFixed() {
        ledger().advance(new RedisIdLedger.Key("ORDER", "20270102", "票 1", DAY), 0, 42);
        assertThat(database()
                        .sql()
                        .queryForObject(
                                "select concat_ws('|', key_hash, table_name, period_name, scope_name, last_day, granted) from redis_id_ledger",
                                String.class))
                .isEqualTo(
                        "e430154a2cd942b04f416732acb315c784d94cfb313363e0db5432f9312e3c64|ORDER|20270102|\\u7968 1|2027-01-02|42");
    }

    @Test
    void instancesThatRaceForTheTableAndForNewRowsNeverShareANumber() {
        List<JdbcLedger> instances = List.of(ledger(), ledger(), ledger());
        List<List<Long>> drawn = lab.inParallel(
                12,
                thread -> IntStream.range(0, 60)
                        .mapToObj(i -> i / 3 * 1000L + instances.get(thread % 3).advance(scope("s" + i / 3), 0, 1))
                        .toList());
        assertThat(drawn.stream().flatMap(List::stream).sorted())
                .containsExactlyElementsOf(LongStream.range(0, 20)
                        .flatMap(row -> LongStream.rangeClosed(row * 1000 + 1, row * 1000 + 36))
                        .boxed()
                        .toList());
        await().until(() -> database().connections() <= 12);
        instances.forEach(JdbcLedger::close);
        assertThat(instances.get(0).advance(ORDER, 0, 1)).isOne();
        await().until(() -> database().connections() == 0);
    }

    @Test
    void keepsEveryGrantThroughACrashAndReturnsByItself() {
        JdbcLedger ledger = ledger();
        lab.inParallel(
                4,
                thread -> IntStream.range(0, 10)
                        .mapToLong(i -> ledger.advance(ORDER, 0, 1))
                        .sum());
        database().kill();
        assertFailsForNow(() -> ledger.advance(ORDER, 0, 1));
        database().restart();
        assertThat(ledger.advance(ORDER, 0, 1)).isEqualTo(41);
    }

    @Test
    void aFrozenDatabaseHoldsNoThreadForLong() {
        JdbcLedger connected = ledger();
        connected.advance(ORDER, 0, 1);
        database().freeze();
        try {
            lab.inParallel(2, thread -> {
                assertFailsForNow(() -> (thread == 0 ? connected : ledger()).advance(scope("frozen"), 0, 1));
                return thread;
            });
        } finally {
            database().thaw();
        }
        assertThat(connected.advance(ORDER, 0, 1)).isEqualTo(2);
    }

    @Test
    void aLockedRowHoldsNoThreadForLong() throws SQLException {
        JdbcLedger ledger = ledger();
        ledger.advance(ORDER, 0, 1);
        try (Connection operator = database().sql().getDataSource().getConnection()) {
            operator.setAutoCommit(false);
            operator.createStatement().executeUpdate("update redis_id_ledger set granted = 7");
            assertFailsForNow(() -> ledger.advance(ORDER, 0, 1));
            operator.commit();
        }
        assertThat(ledger.advance(ORDER, 0, 1)).isEqualTo(8);
    }

    @Test
    void removesOnlyRowsThatEveryCallerSaidHadEnded() {
        JdbcLedger ledger = ledger();
        LocalDate before = DAY.minusDays(1);
        LocalDate[][] lastDays = {
            {before, before}, {DAY, DAY}, {null, null}, {before, DAY}, {DAY, before}, {null, before}, {before, null}
        };
        for (int row = 0; row < lastDays.length; row++) {
            ledger.advance(new RedisIdLedger.Key("T", "", "" + row, lastDays[row][0]), 0, 1);
            assertThat(ledger.advance(new RedisIdLedger.Key("T", "", "" + row, lastDays[row][1]), 0, 1))
                    .isEqualTo(2);
        }
        assertThat(ledger.removeEndedBefore(DAY)).isOne();
        assertThat(ledger.removeEndedBefore(DAY)).isZero();
        assertThat(database().sql().queryForList("select scope_name from redis_id_ledger", String.class))
                .containsExactlyInAnyOrder("1", "2", "3", "4", "5", "6");
    }

    /** Run with -Dledger.rows=1000000 for the full size. */
    @Test
    void advancesGoOnWhileManyRowsAreRemoved() {
        int rows = Integer.getInteger("ledger.rows", 5000);
        JdbcLedger ledger = ledger();
        ledger.prepare();
        database().sql().execute("create table digit (n int)");
        database()
                .sql()
                .execute("insert into digit values "
                        + String.join(
                                ",",
                                IntStream.range(0, 1000)
                                        .mapToObj(n -> "(" + n + ")")
                                        .toList()));
        database()
                .sql()
                .update(
                        "insert into redis_id_ledger (key_hash, last_day, granted)"
                                + " select concat(a.n, '-', b.n), date '2020-01-01', 1 from digit a, digit b where a.n < ?",
                        rows / 1000);
        CompletableFuture<Integer> removed = CompletableFuture.supplyAsync(() -> ledger.removeEndedBefore(DAY));
        int calls = 0;
        do {
            long start = System.nanoTime();
            assertThat(ledger.advance(scope("s" + calls++), 0, 1)).isOne();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(2));
        } while (!removed.isDone() && calls < 100_000);
        assertThat(removed.join()).isEqualTo(rows);
    }

    @Test
    void makesTheTableAgainIfItIsGone() {
        JdbcLedger ledger = ledger();
        ledger.advance(ORDER, 0, 5);
        database().sql().execute("drop table redis_id_ledger");
        assertThat(ledger.advance(ORDER, 5, 1)).isEqualTo(6);
    }

    @Test
    void aMissingRightIsFinal() {
        ledger().prepare();
        String clerk = database().addLimitedUser();
        database().sql().execute("grant select on redis_id_ledger to " + clerk);
        assertThatThrownBy(() -> ledger(clerk).advance(ORDER, 0, 1))
                .isInstanceOf(RedisIdException.class)
                .hasMessageContaining("grant that user select, insert, update");
    }

    @Test
    void theSqlForOtherDatabasesWorksHereToo() throws SQLException {
        ledger().prepare();
        try (Connection connection = database().sql().getDataSource().getConnection()) {
            assertThat(Dialect.STANDARD.advance(connection, Row.of(ORDER), 4, 1))
                    .isEqualTo(5);
            assertThat(Dialect.STANDARD.advance(connection, Row.of(ORDER), 0, 0))
                    .isEqualTo(5);
            assertThat(Dialect.STANDARD.advance(connection, Row.of(ORDER), 9, 2))
                    .isEqualTo(11);
        }
        assertThat(ledger().advance(ORDER, 0, 1)).isEqualTo(12);
    }

    private static void assertFailsForNow(Runnable call) {
        assertThat(CompletableFuture.runAsync(call, task -> new Thread(task).start()))
                .failsWithin(Duration.ofSeconds(12))
                .withThrowableThat()
                .havingCause()
                .isInstanceOf(IllegalStateException.class);
    }

    private static RedisIdLedger.Key scope(String scope) {
        return new RedisIdLedger.Key("T", "20270102", scope, DAY);
    }
}
