package io.github.redisid.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.support.App;
import io.github.redisid.support.Database;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The most unlisted names that one key prefix allows. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ManyNamesOnTheLedgerIT extends OnLedger {

    private static final int NAMES = 50_000;

    @RegisterExtension
    static final Database DATABASE = new Database(Database.Kind.MARIADB, "--innodb-flush-log-at-trx-commit=0");

    @Override
    Database database() {
        return DATABASE;
    }

    @Test
    void listedTablesStillWorkAndANewcomerRepeatsNothingAfterAFlush() {
        try (App app = anyName().with("redis-id.timeout", "30s").start()) {
            lab.inParallel(
                    16,
                    thread -> IntStream.range(0, NAMES / 16)
                            .mapToLong(i -> oracle.draw(app, "T" + (i * 16 + thread), 2))
                            .sum());
            assertThat(app.nextCounter("COMMON")).isEqualTo(1);
            assertThat(host().start().nextCounter("ORDER")).isEqualTo(1);
        }

        redis.call("FLUSHALL");

        App newcomer = anyName().with("redis-id.timeout", "30s").start();
        IntStream.range(0, 500).forEach(i -> oracle.draw(newcomer, "T" + i * 100, 2));
        assertThat(logs.errors()).isEmpty();
    }
}
