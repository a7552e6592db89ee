package io.github.redisid.autoconfigure;

import io.github.redisid.support.Database;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresLedgerLookupIT extends LedgerLookupContract {

    @RegisterExtension
    static final Database DATABASE = new Database(Database.Kind.POSTGRESQL);

    @Override
    Database database() {
        return DATABASE;
    }
}
