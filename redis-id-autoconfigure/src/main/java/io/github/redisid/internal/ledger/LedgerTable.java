package io.github.redisid.internal.ledger;

import io.github.redisid.RedisIdLedger;
import io.github.redisid.internal.format.IdFormat;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.recovery.NameRegistration;
import io.github.redisid.internal.recovery.Replies;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.store.BlockStore;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/** What the ledger knows of one table as a whole: how its counters are divided, and whether others have used it without the ledger. */
final class LedgerTable {

    /** After this long without a sign of them, instances that do not use this ledger are taken to be gone. */
    private static final long SHARING_LASTS = Duration.ofDays(1).toMillis();

    private static final long BETWEEN_SHARING_NOTES = Duration.ofMinutes(1).toMillis();
    private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

    final NameRegistration name;
    final IdFormat format;

    private final LedgerClient ledger;
    private final Clock clock;
    private final String foldedName;
    private final long rule;
    private volatile CompletableFuture<?> loading = CompletableFuture.failedFuture(new CancellationException());
    private volatile boolean servedWithRedis;
    private volatile long sharedAt;
    private volatile long checkedInOutage;

    LedgerTable(NameRegistration name, IdFormat format, LedgerClient ledger, Clock clock) {
        this.name = name;
        this.format = format;
        this.ledger = ledger;
        this.clock = clock;
        this.foldedName = TableSettings.fold(name.spelling());
        this.rule = 1 + Integer.toUnsignedLong(format.shape().split("/", -1)[0].hashCode());
    }

    RedisIdLedger.Key row(Period period, String scope, String suffix) {
        return new RedisIdLedger.Key(foldedName, period.field() + suffix, scope, format.lastDay(period));
    }

    /** Reads the table's facts, once. */
    CompletableFuture<?> load() {
        CompletableFuture<?> current = loading;
        return current.isCompletedExceptionally() ? loadAgain() : current;
    }

    private synchronized CompletableFuture<?> loadAgain() {
        if (loading.isCompletedExceptionally()) {
            loading = ledger.identify()
                    .thenCompose(identified -> ledger.read(LedgerClient.fact(foldedName, "rule")))
                    .thenAccept(this::checkRule)
                    .thenCompose(checked -> noteSharing(0));
        }
        return loading;
    }

    private void checkRule(long stored) {
        if (stored != 0 && stored != rule) {
            throw Replies.otherRule(name.spelling(), "the ledger shows it");
        }
        servedWithRedis = stored != 0;
    }

    private CompletableFuture<?> noteSharing(long time) {
        return ledger.advance(LedgerClient.fact(foldedName, "shared-at"), time, 0)
                .thenAccept(stored -> sharedAt = Math.max(sharedAt, stored));
    }

    /** Records what a reply shows of the table. No ID may leave before that is done. */
    CompletableFuture<?> learnFrom(BlockStore.Reply reply) {
        boolean isMoving = !servedWithRedis && (reply.usedBefore() || name.isUsed());
        if (servedWithRedis && reply.sharedFor() == 0) {
            return DONE;
        }
        long seenAt = isMoving ? clock.millis() : reply.sharedFor() == 0 ? 0 : clock.millis() - reply.sharedFor();
        CompletableFuture<?> noted = seenAt > sharedAt + BETWEEN_SHARING_NOTES ? noteSharing(seenAt) : DONE;
        return servedWithRedis
                ? noted
                : noted.thenCompose(done -> ledger.advance(LedgerClient.fact(foldedName, "rule"), rule, 0))
                        .thenAccept(this::checkRule);
    }

    /** Whether Redis can hold no number of this table that the ledger does not know of. */
    boolean isOursAlone() {
        return servedWithRedis && (sharedAt == 0 || clock.millis() - sharedAt > SHARING_LASTS);
    }

    /** Another instance may have learned of sharing since this one last asked, so it asks again in each outage. */
    CompletableFuture<?> recheckSharing(long outage) {
        return checkedInOutage == outage ? DONE : noteSharing(0).thenRun(() -> checkedInOutage = outage);
    }

    /** Whether the period may have been counted without the ledger, and then removed from Redis. */
    boolean endedBeforeSharingDid(Period period) {
        return period.endsAt() <= sharedAt;
    }
}
