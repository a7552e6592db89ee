package io.github.redisid.autoconfigure;

import io.github.redisid.support.Database;
import org.junit.jupiter.api.extension.RegisterExtension;

class H2LedgerLookupTest extends LedgerLookupContract {

    @RegisterExtension
    static final Database DATABASE = new Database(Database.Kind.H2);

    @Override
    Database database() {
        return DATABASE;
    }
}
