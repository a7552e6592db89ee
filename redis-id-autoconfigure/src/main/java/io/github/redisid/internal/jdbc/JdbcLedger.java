package io.github.redisid.internal.jdbc;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdLedger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Keeps the ledger in the table {@code redis_id_ledger}. It never uses the application's pool: callers hold those
 * connections while they wait for an ID, so the ledger would be waiting for its own callers.
 */
public final class JdbcLedger implements RedisIdLedger, AutoCloseable {

    private static final Log LOG = LogFactory.getLog(JdbcLedger.class);
    private static final int ATTEMPTS = 5;

    /** MySQL reports too many connections of one user under the same SQL state as a missing right. */
    private static final Set<Integer> MYSQL_BUSY = Set.of(1203, 1226);

    /** Its own driver gives this a different SQL state from the others. */
    private static final int MYSQL_OVERFLOW = 1690;

    private interface Work<T> {
        T on(Connection connection, Dialect dialect) throws SQLException;
    }

    private final Connections connections;
    private volatile boolean tableSeen;

    private JdbcLedger(Connections connections) {
        this.connections = connections;
    }

    /** Borrows a connection for each call from a pool that is the ledger's alone. */
    public static JdbcLedger on(DataSource dedicated) {
        return new JdbcLedger(new Connections(dedicated::getConnection, false));
    }

    /**
     * Opens connections of its own, with the settings of the application's data source. Needs spring-jdbc.
     *
     * @throws SQLException if those settings cannot be copied
     */
    public static JdbcLedger beside(DataSource application) throws SQLException {
        DriverSettings.of(application);
        // Copied again for each connection, because passwords are rotated while an application runs.
        return new JdbcLedger(
                new Connections(() -> DriverSettings.of(application).open(), true));
    }

    /** Creates the table if it is missing. If the database is only down, that is left to the first call. */
    public void prepare() {
        try {
            run((connection, dialect) -> true);
        } catch (RedisIdException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.warn("The table redis_id_ledger will be checked at first use. " + e.getMessage());
        }
    }

    @Override
    public long advance(Key key, long atLeast, long by) {
        if (atLeast < 0 || by < 0 || atLeast > Long.MAX_VALUE - by) {
            throw new RedisIdException("The ledger cannot grant " + by + " numbers above " + atLeast
                    + ". Its values run from 0 to " + Long.MAX_VALUE + ".");
        }
        Row row = Row.of(key);
        return run((connection, dialect) -> dialect.advance(connection, row, atLeast, by));
    }

    @Override
    public int removeEndedBefore(LocalDate day) {
        int removed = 0;
        List<String> hashes;
        do {
            List<String> batch = run((connection, dialect) -> dialect.endedBefore(connection, day));
            removed += run((connection, dialect) -> dialect.remove(connection, batch, day));
            hashes = batch;
        } while (hashes.size() == Dialect.BATCH && !Thread.currentThread().isInterrupted());
        return removed;
    }

    @Override
    public void close() {
        connections.close();
    }

    private <T> T run(Work<T> work) {
        try {
            return connections.run(connection -> attempt(connection, work));
        } catch (SQLException e) {
            if (hasState(e, "22003") || e.getErrorCode() == MYSQL_OVERFLOW) {
                throw new RedisIdException("A counter in redis_id_ledger cannot pass " + Long.MAX_VALUE + ".", e);
            } else if (isRefusal(e)) {
                throw new UnusableDatabaseException(
                        "The database refused redis-id's ledger: " + e.getMessage(),
                        "Check the database's name, user and password, and grant that user select, insert, update and"
                                + " delete on redis_id_ledger. On H2 the user must be an admin. To connect in another"
                                + " way, add a DataSource bean marked @Qualifier(\"redisId\").",
                        e);
            }
            throw new IllegalStateException("The ledger's database failed: " + e.getMessage(), e);
        }
    }

    private <T> T attempt(Connection connection, Work<T> work) throws SQLException {
        Dialect dialect = Dialect.of(connection);
        for (int attempt = 1; ; attempt++) {
            if (!connection.getAutoCommit()) {
                connection.setAutoCommit(true);
            }
            if (!tableSeen) {
                ensureTable(connection, dialect);
                tableSeen = true;
            }
            try {
                return work.on(connection, dialect);
            } catch (SQLException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                } else if (hasState(e, "40001")) {
                    // Stricter levels fail where this one waits for the row. Asking first would cost a round trip.
                    connection.setAutoCommit(true);
                    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                } else if (attempt == 1 && isRefusal(e)) {
                    tableSeen = false; // The database may have been restored from before the table was made.
                } else if (!hasState(e, "23")) { // A duplicate key: another call inserted the row first.
                    throw e;
                }
            }
        }
    }

    private static void ensureTable(Connection connection, Dialect dialect) throws SQLException {
        if (hasTable(connection, dialect)) {
            return;
        }
        try {
            dialect.createTable(connection);
            LOG.info("Created the table redis_id_ledger.");
        } catch (SQLException e) {
            if (hasTable(connection, dialect)) {
                return; // Another instance was first.
            } else if (!isRefusal(e)) {
                throw e;
            }
            throw new UnusableDatabaseException(
                    "redis-id can neither read nor create the table redis_id_ledger: " + e.getMessage(),
                    "Create it as follows, and grant the application's user select, insert, update and delete on it.\n\n"
                            + dialect.ddl() + ";",
                    e);
        }
    }

    private static boolean hasTable(Connection connection, Dialect dialect) throws SQLException {
        try {
            dialect.checkTable(connection);
            return true;
        } catch (SQLException e) {
            if (isRefusal(e)) {
                return false;
            }
            throw e;
        }
    }

    /** A bad login, no such database or schema, a missing table or right, and H2's own two states for missing rights. */
    private static boolean isRefusal(SQLException e) {
        return hasState(e, "28", "3D", "3F", "42", "90040", "90096") && !MYSQL_BUSY.contains(e.getErrorCode());
    }

    private static boolean hasState(SQLException e, String... prefixes) {
        return Stream.of(prefixes).anyMatch(String.valueOf(e.getSQLState())::startsWith);
    }
}
