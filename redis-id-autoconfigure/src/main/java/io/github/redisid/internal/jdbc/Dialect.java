package io.github.redisid.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ledger's SQL. Each method takes a connection in auto-commit mode, so a single statement is its own transaction. */
enum Dialect {
    POSTGRESQL {
        @Override
        long advance(Connection connection, Row row, long atLeast, long by) throws SQLException {
            // With synchronous_commit off, a crash forgets commits. This turns it on for this transaction alone.
            String sql = INSERT.formatted("?") + " on conflict (key_hash) do update set " + SET.formatted(NEXT)
                    + " returning granted, case when current_setting('synchronous_commit') = 'off'"
                    + " then set_config('synchronous_commit', 'on', true) end";
            return required(query(connection, sql, inserted(row, atLeast + by), updated(row, atLeast, by)));
        }
    },

    /** Also MariaDB. The server sends the argument of last_insert_id back with its acknowledgement. */
    MYSQL {
        @Override
        long advance(Connection connection, Row row, long atLeast, long by) throws SQLException {
            String sql = INSERT.formatted("last_insert_id(?)") + " on duplicate key update "
                    + SET.formatted("last_insert_id(" + NEXT + ")");
            try (PreparedStatement statement = connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)) {
                bind(statement, inserted(row, atLeast + by), updated(row, atLeast, by))
                        .executeUpdate();
                Long value = first(statement.getGeneratedKeys());
                // Nothing is sent back for 0 or an unchanged row. A later reading is as good when nothing was granted.
                return required(value == null && by == 0 ? query(connection, SELECT, List.of(row.hash())) : value);
            }
        }
    },

    H2 {
        @Override
        long advance(Connection connection, Row row, long atLeast, long by) throws SQLException {
            String sql = "select granted from final table (" + UPDATE + ")";
            Long value = query(connection, sql, updated(row, atLeast, by), List.of(row.hash()));
            if (value == null) {
                value = atLeast + by;
                update(connection, INSERT.formatted("?"), inserted(row, value));
            }
            // H2 otherwise writes a commit to its file up to half a second later.
            update(connection, "checkpoint sync");
            return value;
        }
    },

    /** Any other database. */
    STANDARD {
        @Override
        long advance(Connection connection, Row row, long atLeast, long by) throws SQLException {
            connection.setAutoCommit(false);
            try {
                if (update(connection, UPDATE, updated(row, atLeast, by), List.of(row.hash())) == 0) {
                    update(connection, INSERT.formatted("?"), inserted(row, atLeast + by));
                }
                long value = required(query(connection, SELECT, List.of(row.hash())));
                connection.commit();
                return value;
            } catch (SQLException e) {
                connection.rollback();
                throw e;
            }
        }
    };

    /** Short, so that removing old rows holds its locks only briefly. */
    static final int BATCH = 1000;

    /** Ends a wait for a lock on the server too, which closing the connection would not. */
    private static final int QUERY_TIMEOUT_SECONDS = 2;

    private static final String COLUMNS = "key_hash, table_name, period_name, scope_name, last_day, granted";
    private static final String INSERT = "insert into redis_id_ledger (" + COLUMNS + ") values (?, ?, ?, ?, ?, %s)";
    private static final String SELECT = "select granted from redis_id_ledger where key_hash = ?";
    private static final String NEXT =
            "case when redis_id_ledger.granted > ? then redis_id_ledger.granted else ? end + ?";

    /** Where callers disagree on the last day, the row stays for the longest that any of them asked. Null is for ever. */
    private static final String SET = "granted = %s, last_day = case when redis_id_ledger.last_day >= ?"
            + " then redis_id_ledger.last_day when redis_id_ledger.last_day < ? then ? end";

    private static final String UPDATE = "update redis_id_ledger set " + SET.formatted(NEXT) + " where key_hash = ?";

    static Dialect of(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            default -> STANDARD;
        };
    }

    /** May fail with a duplicate key or a serialization failure when it loses a race, and has then changed nothing. */
    abstract long advance(Connection connection, Row row, long atLeast, long by) throws SQLException;

    /** The unique constraint is the portable way to get an index on last_day in the same statement. */
    String ddl() {
        return """
                create table redis_id_ledger (
                    key_hash varchar(64) not null primary key,
                    table_name varchar(255),
                    period_name varchar(40),
                    scope_name varchar(1100),
                    last_day date,
                    granted bigint not null,
                    constraint redis_id_ledger_last_day unique (last_day, key_hash)
                )""" + (this == MYSQL ? " engine = InnoDB" : "");
    }

    void createTable(Connection connection) throws SQLException {
        update(connection, ddl());
    }

    void checkTable(Connection connection) throws SQLException {
        query(connection, "select " + COLUMNS + " from redis_id_ledger where key_hash = ?", List.of("none"));
    }

    /** The hashes of up to {@link #BATCH} rows. */
    List<String> endedBefore(Connection connection, LocalDate day) throws SQLException {
        String sql = "select key_hash from redis_id_ledger where last_day < ? order by last_day"
                + (this == POSTGRESQL || this == MYSQL ? " limit " + BATCH : "");
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setMaxRows(BATCH);
            try (ResultSet rows = bind(statement, List.of(day)).executeQuery()) {
                List<String> hashes = new ArrayList<>();
                while (rows.next()) {
                    hashes.add(rows.getString(1));
                }
                return hashes;
            }
        }
    }

    /** Goes by primary key, because a delete by range would also lock the gaps where new rows go. */
    int remove(Connection connection, List<String> hashes, LocalDate day) throws SQLException {
        String marks = String.join(", ", Collections.nCopies(hashes.size(), "?"));
        String sql = "delete from redis_id_ledger where key_hash in (" + marks + ") and last_day < ?";
        return hashes.isEmpty() ? 0 : update(connection, sql, hashes, List.of(day));
    }

    private static List<?> inserted(Row row, long value) {
        return Arrays.asList(row.hash(), row.table(), row.period(), row.scope(), row.lastDay(), value);
    }

    private static List<?> updated(Row row, long atLeast, long by) {
        return Arrays.asList(atLeast, atLeast, by, row.lastDay(), row.lastDay(), row.lastDay());
    }

    int update(Connection connection, String sql, List<?>... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, values).executeUpdate();
        }
    }

    @Nullable
    Long query(Connection connection, String sql, List<?>... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return first(bind(statement, values).executeQuery());
        }
    }

    PreparedStatement bind(PreparedStatement statement, List<?>... values) throws SQLException {
        if (this != H2) { // There it would cost a round trip, and H2 limits waits for locks by itself.
            statement.setQueryTimeout(QUERY_TIMEOUT_SECONDS);
        }
        int index = 1;
        for (Object value : Stream.of(values).flatMap(List::stream).toArray()) {
            if (value == null) {
                statement.setNull(index++, Types.DATE);
            } else {
                statement.setObject(index++, value);
            }
        }
        return statement;
    }

    private static @Nullable Long first(ResultSet rows) throws SQLException {
        try (rows) {
            return rows.next() ? rows.getLong(1) : null;
        }
    }

    private static long required(@Nullable Long value) throws SQLException {
        if (value == null) {
            throw new SQLException("The database did not return the new value of a row in redis_id_ledger");
        }
        return value;
    }
}
