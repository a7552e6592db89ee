package io.github.redisid.ledger;

import static org.awaitility.Awaitility.await;

import io.github.redisid.support.App;
import io.github.redisid.support.Database;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Oracle;
import io.github.redisid.support.Server;
import io.github.redisid.support.Zones;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The base of the ledger's tests: applications whose table ORDER has four digits, on a real Redis and a real database. */
abstract class OnLedger {

    static final String KEY = "DISTRIBUTE_ID:ORDER";

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    final Server redis = lab.redis(
            "--repl-diskless-sync-delay", "0", "--user", "app", "on", ">secret", "~*", "+@all", "-@dangerous");
    final Oracle oracle = new Oracle();

    abstract Database database();

    /** A new host, so nothing but the database outlives an application. */
    App.Host host() {
        return anyName()
                .with(
                        "redis-id.tables.ORDER.digits",
                        4,
                        "redis-id.tables.WIDE.digits",
                        8,
                        "redis-id.tables.BUFFERED.digits",
                        7,
                        "redis-id.tables.BUFFERED.mode",
                        "buffered");
    }

    App.Host anyName() {
        return App.on(redis, lab).withLedger(database()).with("redis-id.cleaner.cron", "-");
    }

    static String today() {
        return DateTimeFormatter.BASIC_ISO_DATE.format(LocalDate.now(Zones.AROUND_NOON));
    }

    /** Read by plain SQL. */
    long granted(String table) {
        return database()
                .sql()
                .queryForObject(
                        "select granted from redis_id_ledger where table_name = ? and period_name = ?",
                        Long.class,
                        table,
                        today());
    }

    long spare(String table) {
        Map<String, String> hash = redis.hash("DISTRIBUTE_ID:" + table);
        return Math.max(
                0,
                Long.parseLong(hash.getOrDefault(today() + ":limit", "0"))
                        - Long.parseLong(hash.getOrDefault(today(), "0")));
    }

    /** Draws until the counter is busy, so that Redis holds spare numbers. */
    void drawUntilSpare(App app, String table) {
        await().until(() -> oracle.draw(app, table, 60) > 0
                && oracle.draw(app, table, 1) > 0
                && (App.UNPROTECTED || spare(table) > 2));
    }
}
