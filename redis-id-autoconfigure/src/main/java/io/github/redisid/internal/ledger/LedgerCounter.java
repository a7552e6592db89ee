package io.github.redisid.internal.ledger;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.format.Reservation;
import io.github.redisid.internal.store.BlockStore.Offer;
import io.github.redisid.internal.store.BlockStore.Reply;
import io.github.redisid.internal.support.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * One counter: a table, a period and a scope. The ledger grants blocks that never overlap, and Redis shares the current one,
 * so IDs are unique as long as no block is handed out twice. Redis therefore takes a block only with a ticket that it has
 * issued itself and that serves once, and drops the rest of a block when it may have lost writes.
 */
final class LedgerCounter {

    private static final String NOT_ALONE =
            "The ledger cannot serve alone: the table is new to it, or was used without it within a day.";
    private static final int MOST_ROUNDS = 30;

    final Period period;

    private final LedgerTable table;
    private final long capacity;
    private final KnownPosition known;
    private final LedgerRow row;
    private final SharedBlock block;
    private final RedisHealth health;
    private final ScheduledExecutorService timer;
    private final LongConsumer issuedAlone;

    LedgerCounter(
            LedgerTable table,
            KnownPosition known,
            LedgerRow row,
            SharedBlock block,
            RedisHealth health,
            ScheduledExecutorService timer,
            LongConsumer issuedAlone) {
        this.period = known.period;
        this.table = table;
        this.capacity = table.format.capacity();
        this.known = known;
        this.row = row;
        this.block = block;
        this.health = health;
        this.timer = timer;
        this.issuedAlone = issuedAlone;
    }

    CompletableFuture<Reservation> reserve(long count, BooleanSupplier wanted) {
        return block.tryShortcut(count)
                .thenCompose(taken -> taken.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> admit().thenCompose(ready -> take(count, Offer.NONE, wanted, 0))));
    }

    private CompletableFuture<?> admit() {
        return row.isAdmitted()
                ? table.load()
                : table.load()
                        .thenCompose(loaded -> row.admit(() -> block.lookIfUp()
                                .thenApply(reply -> reply.map(Reply::counter).orElse(0L))));
    }

    /** The highest number that is used: Redis knows it while its block lasts, and otherwise the ledger does. */
    CompletableFuture<Reservation> look() {
        // The row's value is not learned, because it may end a block that another caller is about to offer.
        return table.load()
                .thenCompose(loaded -> block.lookIfUp())
                .thenCompose(reply -> reply.filter(seen -> seen.counter() < seen.limit())
                                .isPresent()
                        ? completedFuture(known.get())
                        : advance(0)
                                .thenApply(value -> new Reservation(
                                        period, false, Math.min(value.counter(), capacity), 0, value.generation())));
    }

    /** Only from Redis, to hear of a new floor or generation. */
    CompletableFuture<?> refresh() {
        return table.load().thenCompose(loaded -> block.look());
    }

    CompletableFuture<Reservation> skipTo(long least) {
        return look().thenCompose(before -> moveTo(before.generation(), least));
    }

    /** Moves the ledger first, and then Redis. */
    CompletableFuture<Reservation> moveTo(long generation, long least) {
        return row.advance(generation, least, 0)
                .thenRun(() -> known.learn(generation, least, least))
                .thenCompose(moved -> row.markNamed())
                .thenCompose(named -> block.look())
                .thenApply(reply -> known.get());
    }

    private CompletableFuture<Reservation> take(long count, Offer offer, BooleanSupplier wanted, int round) {
        if (offer.equals(Offer.NONE) && health.isDown() && table.isOursAlone()) {
            return takeAlone(count);
        }
        return block.ask(count, offer)
                .handle((reply, failure) -> failure == null
                        ? onReply(reply, count, offer, wanted, round)
                        : onFailure(failure, count, offer))
                .thenCompose(Function.identity());
    }

    private CompletableFuture<Reservation> onFailure(Throwable failure, long count, Offer offer) {
        if (Failures.isRetryable(failure) && !table.isOursAlone()) {
            throw new RedisIdTimeoutException(
                    NOT_ALONE + " " + Failures.unwrap(failure).getMessage(), failure);
        }
        if (!Failures.isRetryable(failure) || !health.isDown()) {
            return CompletableFuture.failedFuture(failure);
        }
        // Whether or not Redis got an exact offer, nobody else can have its numbers.
        return offer.offerIsExact()
                ? completedFuture(keep(offer.offerGeneration(), offer.offerEnd(), count))
                : takeAlone(count);
    }

    private CompletableFuture<Reservation> onReply(
            Reply reply, long count, Offer offer, BooleanSupplier wanted, int round) {
        return switch (reply.status()) {
            case OK -> {
                Reservation taken = known.taken(reply.generation(), reply.counter(), reply.floor());
                if (!reply.ticket().isEmpty()) {
                    fetch(reply, 0, false).thenCompose(ahead -> block.ask(0, ahead));
                }
                yield completedFuture(taken);
            }
            case RETURNED -> completedFuture(keep(offer.offerGeneration(), offer.offerEnd(), count));
            case EMPTY ->
                reply.ticket().isEmpty() ? pollAgain(count, wanted, round) : fetchAndTake(reply, count, wanted, round);
            // The counter may have been set back while Redis was losing writes.
            default ->
                advance(0).thenCompose(value -> {
                    if (value.generation() <= reply.generation()) {
                        return completedFuture(
                                new Reservation(period, false, reply.counter(), reply.floor(), reply.generation()));
                    }
                    learn(value);
                    return take(count, Offer.NONE, wanted, round);
                });
        };
    }

    /** Another caller has the ticket. */
    private CompletableFuture<Reservation> pollAgain(long count, BooleanSupplier wanted, int round) {
        if (round >= MOST_ROUNDS || !wanted.getAsBoolean()) {
            RedisIdException cause = row.lastFailure();
            throw cause != null
                    ? cause
                    : Failures.retryable("Another instance is still fetching numbers from the ledger.");
        }
        CompletableFuture<Void> pause = new CompletableFuture<>();
        timer.schedule(() -> pause.complete(null), 1 + round / 2, MILLISECONDS);
        return pause.thenCompose(over -> take(count, Offer.NONE, wanted, round + 1));
    }

    private CompletableFuture<Reservation> fetchAndTake(Reply reply, long count, BooleanSupplier wanted, int round) {
        // Others may use up the rest of the block meanwhile, so only the first attempt counts on it.
        long needed = round == 0 ? count - (reply.limit() - reply.counter()) : count;
        return fetchIfItFits(reply, needed, needed == count).thenCompose(offer -> {
            if (wanted.getAsBoolean() && round < MOST_ROUNDS) {
                return take(count, offer, wanted, round + 1);
            }
            // Left in Redis, the numbers serve the next call and are no gap.
            var spare = new Offer(
                    offer.offerTicket(), offer.offerStart(), offer.offerEnd(), offer.offerGeneration(), false);
            return block.ask(0, spare)
                    .thenCompose(left -> CompletableFuture.failedFuture(Failures.retryable("The ledger was slow.")));
        });
    }

    /** Redis may have forgotten how few numbers are left. An empty block tells it, and takes none. */
    private CompletableFuture<Offer> fetchIfItFits(Reply reply, long needed, boolean isAllNeeded) {
        if (!mayNotFit(needed)) {
            return fetch(reply, needed, isAllNeeded);
        }
        return row.advance(reply.generation(), reply.limit(), 0)
                .thenCompose(value -> value.counter() + needed <= capacity
                        ? fetch(reply, needed, isAllNeeded)
                        : completedFuture(new Offer(
                                reply.ticket(), value.counter(), value.counter(), value.generation(), false)));
    }

    /** A batch that does not fit must take nothing, so the ledger is read first where that could be so. */
    private boolean mayNotFit(long count) {
        return count > Math.max(1, known.maxSpare()) || known.get().last() + 2 * count > capacity;
    }

    private CompletableFuture<Offer> fetch(Reply reply, long needed, boolean isAllNeeded) {
        long spare = reply.identified() ? known.spare() : 0;
        return row.advance(reply.generation(), reply.limit(), needed + spare).thenApply(value -> {
            long start = value.counter() - needed - spare;
            if (start > reply.limit()) {
                known.forgetDemand();
            }
            boolean exact = isAllNeeded
                    && spare == 0
                    && reply.counter() == reply.limit()
                    && value.counter() <= capacity
                    && table.isOursAlone();
            return new Offer(reply.ticket(), start, value.counter(), value.generation(), exact);
        });
    }

    private CompletableFuture<Reservation> takeAlone(long count) {
        return table.recheckSharing(health.outages())
                .thenCompose(checked -> {
                    if (!table.isOursAlone()) {
                        throw Failures.retryable(NOT_ALONE + " Redis is not available.");
                    }
                    return mayNotFit(count) ? advance(0).thenApply(this::learn) : completedFuture(known.get());
                })
                .thenCompose(before -> before.last() + count > capacity
                        ? completedFuture(before)
                        : advance(count)
                                .thenApply(value -> value.counter() > capacity
                                        ? learn(value)
                                        : keep(value.generation(), value.counter(), count)));
    }

    /** Uses a block without Redis. */
    private Reservation keep(long generation, long last, long count) {
        known.learn(generation, last, 0);
        issuedAlone.accept(count);
        return new Reservation(period, true, last, 0, generation);
    }

    private CompletableFuture<LedgerRow.Value> advance(long by) {
        Reservation seen = known.get();
        return row.advance(seen.generation(), seen.last(), by);
    }

    private Reservation learn(LedgerRow.Value value) {
        known.forgetDemand();
        return known.learn(value.generation(), Math.min(value.counter(), capacity), 0);
    }
}
