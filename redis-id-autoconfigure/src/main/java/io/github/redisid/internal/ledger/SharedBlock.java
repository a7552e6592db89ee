package io.github.redisid.internal.ledger;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.format.Reservation;
import io.github.redisid.internal.recovery.ProcessTrust;
import io.github.redisid.internal.store.BlockStore;
import io.github.redisid.internal.store.Shortcut;
import io.github.redisid.internal.support.Failures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** One counter's block in Redis. Sends what this instance knows with each request, and learns from each reply. */
final class SharedBlock {

    /** A scope's key matters only if the database is restored, so it outlasts the time between nightly backups. */
    private static final long SCOPE_LIFE = Duration.ofHours(26).toMillis();

    /** Only the whole script notices that others share the table. */
    private static final long SHORTCUT_LASTS = MILLISECONDS.toNanos(500);

    private final BlockStore store;
    private final RedisHealth health;
    private final ProcessTrust processTrust;
    private final LedgerTable table;
    private final Period period;
    private final String scope;
    private final KnownPosition known;
    private final LedgerRow row;
    private volatile long limit;
    private volatile long wholeScriptAt;

    SharedBlock(
            BlockStore store,
            RedisHealth health,
            ProcessTrust processTrust,
            LedgerTable table,
            String scope,
            KnownPosition known,
            LedgerRow row) {
        this.store = store;
        this.health = health;
        this.processTrust = processTrust;
        this.table = table;
        this.period = known.period;
        this.scope = scope;
        this.known = known;
        this.row = row;
    }

    /** Takes the numbers by the short script if the block is likely to have them. Has no result otherwise. */
    CompletableFuture<Optional<Reservation>> tryShortcut(long count) {
        Reservation seen = known.get();
        long lowWater = known.spare() / 2;
        if (seen.last() + count + lowWater > limit
                || System.nanoTime() - wholeScriptAt >= SHORTCUT_LASTS
                || health.isDown()
                || !processTrust.isTrusted()) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        var request = Shortcut.Request.of(
                period.field(), count, seen.last(), table.format.capacity(), seen.generation(), seen.floor());
        return watched(store.tryShortcut(table.name.key(period, scope), request, lowWater))
                .handle((last, failure) -> {
                    if (failure == null && last > 0) {
                        return Optional.of(known.taken(seen.generation(), last, seen.floor()));
                    }
                    limit = 0;
                    return Optional.empty();
                });
    }

    /** Takes nothing. Has no reply where the ledger can do without one. */
    CompletableFuture<Optional<BlockStore.Reply>> lookIfUp() {
        return health.isDown() && table.isOursAlone()
                ? CompletableFuture.completedFuture(Optional.empty())
                : look().thenApply(Optional::of);
    }

    CompletableFuture<BlockStore.Reply> look() {
        return ask(0, BlockStore.Offer.NONE);
    }

    CompletableFuture<BlockStore.Reply> ask(long count, BlockStore.Offer offer) {
        return watched(send(count, offer)).thenCompose(reply -> {
            known.learn(reply.generation(), reply.counter(), reply.floor());
            CompletableFuture<?> noted = table.learnFrom(reply);
            if (count == 0 && reply.sharedFor() > 0) {
                // A call does this when it fetches a block. Without it, a quiet table would stay unprotected after a
                // move.
                noted = noted.thenCompose(done -> row.record(reply.generation(), reply.counter()));
            }
            return noted.thenApply(done -> {
                limit = row.isAdmitted() ? reply.limit() : 0;
                wholeScriptAt = System.nanoTime();
                return reply;
            });
        });
    }

    /** Where the ledger could serve alone, a request that fails or is slow means that Redis is down. */
    private <T> CompletableFuture<T> watched(CompletableFuture<T> sent) {
        if (!table.isOursAlone()) {
            return sent;
        }
        return health.impatiently(sent).whenComplete((reply, failure) -> {
            if (failure != null && Failures.isRetryable(failure)) {
                health.wentDown(failure, () -> send(0, BlockStore.Offer.NONE));
            }
        });
    }

    private CompletableFuture<BlockStore.Reply> send(long count, BlockStore.Offer offer) {
        return table.name
                .ensure(period, () -> true)
                .thenCompose(registered -> table.claimScopes(!scope.isEmpty(), store))
                .thenCompose(claimed -> {
                    Reservation seen = known.get();
                    var request = new BlockStore.Request(
                            period.field(),
                            count,
                            table.format.capacity(),
                            seen.last(),
                            seen.generation(),
                            seen.floor(),
                            known.spare() / 2,
                            table.ledgerId(),
                            ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE),
                            scope.isEmpty() ? 0 : SCOPE_LIFE,
                            System.currentTimeMillis(),
                            processTrust.isTrusted(),
                            offer);
                    return store.run(table.name.key(period, scope), request);
                });
    }
}
