package io.github.redisid.autoconfigure;

import io.github.redisid.support.Database;
import org.junit.jupiter.api.extension.RegisterExtension;

class MariaDbLedgerLookupIT extends LedgerLookupContract {

    @RegisterExtension
    static final Database DATABASE = new Database(Database.Kind.MARIADB);

    @Override
    Database database() {
        return DATABASE;
    }
}
