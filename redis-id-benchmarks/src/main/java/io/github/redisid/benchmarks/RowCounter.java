package io.github.redisid.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What people do without Redis: a counter row, updated in a transaction for each ID. */
final class RowCounter implements AutoCloseable {

    private @Nullable HikariDataSource pool;

    Supplier<?> open() {
        HikariDataSource opened = new HikariDataSource();
        pool = opened;
        opened.setJdbcUrl(Server.databaseUrl());
        JdbcTemplate sql = new JdbcTemplate(opened);
        sql.execute("create table if not exists counter (name varchar(20) primary key, last_number bigint)");
        sql.execute("replace into counter values ('ORDER', 0)");
        TransactionTemplate transactions = new TransactionTemplate(new DataSourceTransactionManager(opened));
        return () -> Objects.requireNonNull(transactions.execute(transaction -> {
            sql.update("update counter set last_number = last_number + 1 where name = 'ORDER'");
            return Objects.requireNonNull(
                    sql.queryForObject("select last_number from counter where name = 'ORDER'", Long.class));
        }));
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.close();
        }
    }
}
