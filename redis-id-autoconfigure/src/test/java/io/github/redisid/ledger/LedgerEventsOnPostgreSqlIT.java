package io.github.redisid.ledger;

import io.github.redisid.support.Database;
import java.time.Duration;
import org.junit.jupiter.api.extension.RegisterExtension;

class LedgerEventsOnPostgreSqlIT extends LedgerEvents {

    @RegisterExtension
    static final Database DATABASE = new Database(Database.Kind.POSTGRESQL);

    @Override
    Database database() {
        return DATABASE;
    }

    @Override
    Duration outage() {
        return Duration.ofMinutes(1);
    }
}
