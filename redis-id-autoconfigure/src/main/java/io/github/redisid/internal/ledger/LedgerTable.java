package io.github.redisid.internal.ledger;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdLedger;
import io.github.redisid.internal.format.IdFormat;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.recovery.FormerStrategy;
import io.github.redisid.internal.recovery.NameRegistration;
import io.github.redisid.internal.recovery.Replies;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.store.BlockStore;
import io.github.redisid.internal.support.Text;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What the ledger knows of one table as a whole: how its counters are divided, and whether others have used it without the ledger. */
final class LedgerTable {

    /** After this long without a sign of them, instances that do not use this ledger are taken to be gone. */
    private static final long SHARING_LASTS = Duration.ofDays(1).toMillis();

    private static final long BETWEEN_SHARING_NOTES = Duration.ofMinutes(1).toMillis();
    private static final CompletableFuture<?> DONE = completedFuture(null);

    final NameRegistration name;
    final IdFormat format;

    private final LedgerClient ledger;
    private final FormerStrategy former;
    private final Clock clock;
    private final String foldedName;
    private final long rule;
    private volatile CompletableFuture<?> loading = CompletableFuture.failedFuture(new CancellationException());
    private volatile boolean servedWithRedis;
    private volatile long sharedAt;
    private volatile long unsharedAt;
    private volatile long checkedInOutage;
    private volatile boolean scopesClaimed;

    LedgerTable(NameRegistration name, IdFormat format, LedgerClient ledger, FormerStrategy former, Clock clock) {
        this.name = name;
        this.format = format;
        this.ledger = ledger;
        this.former = former;
        this.clock = clock;
        this.foldedName = TableSettings.fold(name.spelling());
        this.rule = 1 + Integer.toUnsignedLong(format.shape().split("/", -1)[0].hashCode());
    }

    long ledgerId() {
        return ledger.id();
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
                    .thenCompose(checked -> noteSharing(0))
                    .thenCompose(noted -> takeOverFromFormer())
                    .thenCompose(noted -> noteSharingEnded(0));
        }
        return loading;
    }

    private void checkRule(long stored) {
        if (stored != 0 && stored != rule) {
            throw Replies.otherRule(name.spelling(), "the ledger shows it");
        }
        servedWithRedis = stored != 0;
    }

    private boolean isNewSign(long usedAt) {
        return usedAt > sharedAt + BETWEEN_SHARING_NOTES;
    }

    private CompletableFuture<?> takeOverFromFormer() {
        long usedAt = former.lastUse(name.spelling(), format, !servedWithRedis);
        return isNewSign(usedAt) ? takeOverRecent(usedAt) : DONE;
    }

    /** Others have used the table since the ledger last saw them, and Redis may have lost their latest numbers. */
    private CompletableFuture<?> takeOverRecent(long usedAt) {
        long now = clock.millis();
        Stream<Period> recent = format.isScoped()
                ? Stream.empty()
                : Stream.of(
                        format.periodAt(now),
                        format.periodAt(now - Duration.ofDays(1).toMillis()));
        return CompletableFuture.allOf(recent.distinct().map(this::takeOver).toArray(CompletableFuture[]::new))
                .thenCompose(takenOver -> noteSharing(usedAt));
    }

    private CompletableFuture<?> takeOver(Period period) {
        return name.ensure(format.periodAt(clock.millis()), () -> true)
                .thenCompose(registered -> former.lookOnce(name, format, period))
                .thenCompose(seen -> seen.last() == 0
                        ? completedFuture(null)
                        : LedgerRow.raise(ledger, row(period, "", ""), seen.last()));
    }

    private CompletableFuture<?> noteSharing(long time) {
        return ledger.advance(LedgerClient.fact(foldedName, "shared-at"), time, 0)
                .thenAccept(stored -> sharedAt = Math.max(sharedAt, stored));
    }

    private CompletableFuture<?> noteSharingEnded(long time) {
        return sharedAt == 0
                ? DONE
                : ledger.advance(LedgerClient.fact(foldedName, "unshared-at"), time, 0)
                        .thenAccept(stored -> unsharedAt = stored);
    }

    /** Records what a reply shows of the table. No ID may leave before that is done. */
    CompletableFuture<?> learnFrom(BlockStore.Reply reply) {
        boolean isMoving = !servedWithRedis && (reply.usedBefore() || name.isUsed());
        if (reply.sharedFor() == 0 && isOursAlone()) {
            return DONE;
        }
        long seenAt = isMoving ? clock.millis() : reply.sharedFor() == 0 ? 0 : clock.millis() - reply.sharedFor();
        CompletableFuture<?> noted = DONE;
        if (isNewSign(seenAt)) {
            noted = takeOverRecent(seenAt);
        } else if (unsharedAt < sharedAt && clock.millis() - sharedAt > SHARING_LASTS) {
            // Only a reply ends the sharing: an instance that has not looked knows nothing.
            noted = noteSharingEnded(clock.millis());
        }
        return servedWithRedis
                ? noted
                : noted.thenCompose(done -> ledger.advance(LedgerClient.fact(foldedName, "rule"), rule, 0))
                        .thenAccept(this::checkRule);
    }

    boolean isServed() {
        return servedWithRedis;
    }

    /** Whether Redis can hold no number of this table that the ledger does not know of. */
    boolean isOursAlone() {
        return servedWithRedis && (sharedAt == 0 || unsharedAt > sharedAt);
    }

    /** Another instance may have learned of sharing since this one last asked, so it asks again in each outage. */
    CompletableFuture<?> recheckSharing(long outage) {
        return checkedInOutage == outage ? DONE : noteSharing(0).thenRun(() -> checkedInOutage = outage);
    }

    /** Whether the period may have been counted without the ledger, and then removed from Redis. */
    boolean beganBeforeSharingEnded(Period period) {
        return period.startsAt() <= sharedAt;
    }

    /**
     * A scope's key expires, after which only the ledger knows its counter. So two ledgers cannot share scopes, and the first
     * leaves its name in the table's own hash, as the owner of a counter that never moves.
     */
    CompletableFuture<Boolean> claimScopes(boolean scoped, BlockStore store) {
        if (!scoped || scopesClaimed) {
            return completedFuture(true);
        }
        var claim = new BlockStore.Request(
                "scopes",
                0,
                1,
                1,
                0,
                0,
                0,
                ledger.id(),
                0,
                0,
                System.currentTimeMillis(),
                false,
                BlockStore.Offer.NONE);
        return store.run(name.key(), claim).thenApply(reply -> {
            if (reply.otherLedger()) {
                throw new RedisIdException(Text.format(
                        "The scopes of table %s are counted by a ledger in another database, so this one would repeat their IDs."
                                + " Use that database, or another table name. If it is gone for good, DEL %s in Redis, and call"
                                + " skipPast for each scope.",
                        name.spelling(), name.key()));
            }
            scopesClaimed = true;
            return true;
        });
    }
}
