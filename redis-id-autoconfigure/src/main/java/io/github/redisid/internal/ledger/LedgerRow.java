package io.github.redisid.internal.ledger;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdLedger;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.support.Text;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One counter's row in the ledger. */
final class LedgerRow {

    /** A row's value is its generation times this, plus its counter, so that it rises even when the counter is set back. */
    private static final long GENERATION = 2_000_000_000_000_000L;

    private final LedgerClient ledger;
    private final LedgerTable table;
    private final Period period;
    private final RedisIdLedger.Key key;
    private final RedisIdLedger.Key namedKey;
    private volatile long recorded;
    private volatile boolean admitted;

    /** The row's value, which is the last number that it has granted. */
    record Value(long generation, long counter) {}

    LedgerRow(LedgerClient ledger, LedgerTable table, Period period, String scope, long now) {
        this.ledger = ledger;
        this.table = table;
        this.period = period;
        this.key = table.row(period, scope, "");
        this.namedKey = table.row(period, scope, "#named");
        this.admitted = period.endsAt() > now;
    }

    CompletableFuture<Value> advance(long generation, long atLeast, long by) {
        return ledger.advance(key, generation * GENERATION + atLeast, by)
                .thenApply(value -> new Value(value / GENERATION, value % GENERATION));
    }

    /** Raises a row's counter within whichever generation it has. */
    static CompletableFuture<Long> raise(LedgerClient ledger, RedisIdLedger.Key key, long counter) {
        return ledger.read(key).thenCompose(value -> ledger.advance(key, value - value % GENERATION + counter, 0));
    }

    @Nullable
    RedisIdException lastFailure() {
        return ledger.lastFailure();
    }

    /** Raises the row to a number that someone without the ledger has issued, unless that is done. */
    CompletableFuture<?> record(long generation, long counter) {
        long value = generation * GENERATION + counter;
        return value <= recorded
                ? CompletableFuture.completedFuture(null)
                : ledger.advance(key, value, 0).thenAccept(stored -> recorded = stored);
    }

    /** Whether the period is known to be safe to count on in. One that is not over always is. */
    boolean isAdmitted() {
        return admitted;
    }

    /** Notes that a user has said where this period's counter stands. */
    CompletableFuture<?> markNamed() {
        return admitted ? CompletableFuture.completedFuture(null) : ledger.advance(namedKey, 1, 0);
    }

    /** A period that is over may have been removed from the ledger, or counted without it and then removed from Redis. */
    CompletableFuture<Void> admit(Supplier<CompletableFuture<Long>> counterInRedis) {
        return ledger.read(LedgerRecovery.REMOVED_BEFORE)
                .thenCompose(removedBefore -> {
                    if (Objects.requireNonNull(key.lastDay()).toEpochDay() < removedBefore) {
                        throw refusal(
                                "the cleaner has removed it from the ledger. Check the date and this instance's clock.");
                    }
                    return counterInRedis.get();
                })
                .thenCompose(inRedis -> table.beganBeforeSharingEnded(period)
                        ? ledger.advance(namedKey, Math.min(inRedis, 1), 0)
                        : CompletableFuture.completedFuture(1L))
                .thenAccept(named -> {
                    if (named == 0) {
                        throw refusal("it was counted without the ledger, and its counter is gone. Call skipPast with"
                                + " its highest ID, or with the number 0 if it has none.");
                    }
                    admitted = true;
                });
    }

    private RedisIdException refusal(String why) {
        return new RedisIdException(
                Text.format("Table %s cannot issue IDs for %s: %s", table.name.spelling(), period.name(), why));
    }
}
