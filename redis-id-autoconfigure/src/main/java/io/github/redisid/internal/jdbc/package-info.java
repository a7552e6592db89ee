/** The ledger in a SQL database. Its public types serve the wiring and are not API. Start at {@code JdbcLedger}. */
@NullMarked
package io.github.redisid.internal.jdbc;

import org.jspecify.annotations.NullMarked;
