package io.github.redisid.internal.ledger;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdLedger;
import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.format.Reservation;
import io.github.redisid.internal.store.BlockStore;
import io.github.redisid.internal.store.Shortcut;
import io.github.redisid.internal.support.Failures;
import io.github.redisid.internal.support.Text;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One counter: a table, a period and a scope. The ledger grants blocks that never overlap, and Redis shares the current one,
 * so IDs are unique as long as no block is handed out twice. Redis therefore takes a block only with a ticket that it has
 * issued itself and that serves once, and drops the rest of a block when it may have lost writes.
 */
final class LedgerCounter {

    /** A row's value is its generation times this, plus its counter, so that it rises even when the counter is set back. */
    private static final long GENERATION = 2_000_000_000_000_000L;

    /** A scope's key holds nothing that the ledger lacks, so it can go soon. */
    private static final long SCOPE_LIFE = Duration.ofMinutes(10).toMillis();

    /** Only the whole script notices that others share the table. */
    private static final long SHORTCUT_LASTS = MILLISECONDS.toNanos(500);

    private static final String NOT_ALONE =
            "The ledger cannot serve alone: the table is new to it, or was used without it within a day.";
    private static final int MOST_POLLS = 30;
    private static final BlockStore.Offer NO_OFFER = BlockStore.Offer.NONE;

    final Period period;

    private final LedgerTable table;
    private final String scope;
    private final LedgerRecovery.Parts parts;
    private final Consumer<Reservation> listener;
    private final RedisIdLedger.Key row;
    private final long capacity;
    private final Demand demand;
    private long generation;
    private long high;
    private long floor;
    private long limit;
    private long wholeScriptAt;
    private volatile long recorded;
    private volatile boolean admitted;

    LedgerCounter(
            LedgerTable table,
            Period period,
            String scope,
            LedgerRecovery.Parts parts,
            Consumer<Reservation> listener) {
        this.table = table;
        this.period = period;
        this.scope = scope;
        this.parts = parts;
        this.listener = listener;
        this.row = table.row(period, scope, "");
        this.capacity = table.format.capacity();
        this.demand = new Demand(capacity);
        this.admitted = period.endsAt() > parts.clock().millis();
    }

    CompletableFuture<Reservation> reserve(long count, BooleanSupplier wanted) {
        Reservation known;
        long lowWater;
        boolean usual;
        synchronized (this) {
            known = position();
            lowWater = spare() / 2;
            usual = high + count + lowWater <= limit && System.nanoTime() - wholeScriptAt < SHORTCUT_LASTS;
        }
        if (!usual || parts.health().isDown() || !parts.index().processTrust.isTrusted()) {
            return reserveInFull(count, wanted);
        }
        var request = new Shortcut.Request(
                period.field(),
                Long.toString(count),
                known.last(),
                capacity,
                Long.toString(known.generation()),
                known.floor(),
                lowWater);
        return watched(parts.store().tryShortcut(table.name.key(period, scope), request))
                .handle((reply, failure) -> {
                    if (failure != null || reply.counter() == 0) {
                        noteBlock(0, false);
                        return reserveInFull(count, wanted);
                    }
                    noteBlock(reply.timeOrLimit(), false);
                    learn(known.generation(), reply.counter(), known.floor(), false);
                    noteTaken(reply.counter());
                    return CompletableFuture.completedFuture(
                            new Reservation(period, true, reply.counter(), known.floor(), known.generation()));
                })
                .thenCompose(Function.identity());
    }

    private synchronized void noteBlock(long end, boolean byWholeScript) {
        limit = end;
        wholeScriptAt = byWholeScript ? System.nanoTime() : wholeScriptAt;
    }

    private CompletableFuture<Reservation> reserveInFull(long count, BooleanSupplier wanted) {
        return (admitted ? table.load() : table.load().thenCompose(loaded -> admitPastPeriod()))
                .thenCompose(ready -> take(count, NO_OFFER, wanted, 0));
    }

    /** The highest number that is used: Redis knows it while its block lasts, and otherwise the ledger does. */
    CompletableFuture<Reservation> look() {
        return table.load().thenCompose(loaded -> askIfUp()).thenCompose(reply -> {
            boolean redisKnows =
                    reply.isPresent() && reply.get().counter() < reply.get().limit();
            return redisKnows
                    ? CompletableFuture.completedFuture(position())
                    : advance(0).thenApply(this::toPosition);
        });
    }

    /** Only from Redis, to hear of a new floor or generation, and to tell it what the ledger has issued alone. */
    CompletableFuture<?> refresh() {
        return table.load().thenCompose(loaded -> ask(0, NO_OFFER));
    }

    CompletableFuture<Reservation> skipTo(long least) {
        return look().thenCompose(before -> moveTo(before.generation(), least, before.last()));
    }

    /** Moves the ledger first, and then Redis, which does the same at the next call if it is down now. */
    CompletableFuture<Reservation> moveTo(long toGeneration, long least, long current) {
        return parts.ledger()
                .advance(row, toGeneration * GENERATION + least, 0)
                .thenCompose(value -> {
                    learn(toGeneration, least, least, least > current);
                    return admitted
                            ? CompletableFuture.completedFuture(1L)
                            : parts.ledger().advance(table.row(period, scope, "#named"), 1, 0);
                })
                .thenCompose(named -> ask(0, NO_OFFER))
                .thenApply(reply -> position());
    }

    /** A period that is over may have been removed from the ledger, or counted without it and then removed from Redis. */
    private CompletableFuture<Void> admitPastPeriod() {
        return parts.ledger()
                .read(LedgerRecovery.REMOVED_BEFORE)
                .thenCompose(removedBefore -> {
                    if (Objects.requireNonNull(row.lastDay()).toEpochDay() < removedBefore) {
                        throw refusal(
                                "the cleaner has removed it from the ledger. Check the date and this instance's clock.");
                    }
                    return askIfUp();
                })
                .thenCompose(reply -> {
                    long inRedis = reply.map(BlockStore.Reply::counter).orElse(0L);
                    return table.beganBeforeSharingEnded(period)
                            ? parts.ledger().advance(table.row(period, scope, "#named"), Math.min(inRedis, 1), 0)
                            : CompletableFuture.completedFuture(1L);
                })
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

    private CompletableFuture<Reservation> take(long count, BlockStore.Offer offer, BooleanSupplier wanted, int round) {
        if (offer == NO_OFFER && parts.health().isDown() && table.isOursAlone()) {
            return takeAlone(count);
        }
        return ask(count, offer)
                .handle((reply, failure) -> {
                    if (failure == null) {
                        return onReply(reply, count, offer, wanted, round);
                    }
                    if (Failures.isRetryable(failure) && !table.isOursAlone()) {
                        throw new RedisIdTimeoutException(
                                Failures.unwrap(failure).getMessage() + " " + NOT_ALONE, failure);
                    }
                    if (!Failures.isRetryable(failure) || !parts.health().isDown()) {
                        return CompletableFuture.<Reservation>failedFuture(failure);
                    }
                    // Whether or not Redis got an exact offer, nobody else can have its numbers.
                    return offer.offerIsExact() ? CompletableFuture.completedFuture(keep(offer)) : takeAlone(count);
                })
                .thenCompose(Function.identity());
    }

    private CompletableFuture<Reservation> onReply(
            BlockStore.Reply reply, long count, BlockStore.Offer offer, BooleanSupplier wanted, int round) {
        return switch (reply.status()) {
            case OK -> {
                if (!reply.ticket().isEmpty()) {
                    fetch(reply, 0, false).thenCompose(ahead -> ask(0, ahead));
                }
                yield CompletableFuture.completedFuture(
                        new Reservation(period, true, reply.counter(), reply.floor(), reply.generation()));
            }
            case RETURNED -> CompletableFuture.completedFuture(keep(offer));
            case EMPTY ->
                reply.ticket().isEmpty() ? pollAgain(count, wanted, round) : fetchAndTake(reply, count, wanted, round);
            // The counter may have been set back while Redis was losing writes.
            default ->
                advance(0)
                        .thenCompose(value -> value / GENERATION > reply.generation()
                                ? CompletableFuture.completedFuture(learn(value))
                                        .thenCompose(known -> take(count, NO_OFFER, wanted, round))
                                : CompletableFuture.completedFuture(new Reservation(
                                        period, false, reply.counter(), reply.floor(), reply.generation())));
        };
    }

    private CompletableFuture<Reservation> fetchAndTake(
            BlockStore.Reply reply, long count, BooleanSupplier wanted, int round) {
        // Others may use up the rest of the block meanwhile, so only the first attempt counts on it.
        long needed = round == 0 ? count - (reply.limit() - reply.counter()) : count;
        return fetchIfItFits(reply, needed, needed == count).thenCompose(offer -> {
            if (wanted.getAsBoolean() && round < MOST_POLLS) {
                return take(count, offer, wanted, round + 1);
            }
            // Left in Redis, the numbers serve the next call and are no gap.
            var spare = new BlockStore.Offer(
                    offer.offerTicket(), offer.offerStart(), offer.offerEnd(), offer.offerGeneration(), false);
            return ask(0, spare)
                    .thenCompose(left -> CompletableFuture.failedFuture(Failures.retryable("The ledger was slow.")));
        });
    }

    /** Redis may have forgotten how few numbers are left. An empty block tells it, and takes none. */
    private CompletableFuture<BlockStore.Offer> fetchIfItFits(
            BlockStore.Reply reply, long needed, boolean isAllNeeded) {
        if (!mayNotFit(needed)) {
            return fetch(reply, needed, isAllNeeded);
        }
        return parts.ledger()
                .advance(row, reply.generation() * GENERATION + reply.limit(), 0)
                .thenCompose(value -> {
                    long end = value % GENERATION;
                    return end + needed <= capacity
                            ? fetch(reply, needed, isAllNeeded)
                            : CompletableFuture.completedFuture(
                                    new BlockStore.Offer(reply.ticket(), end, end, value / GENERATION, false));
                });
    }

    /** A batch that does not fit must take nothing, so the ledger is read first where that could be so. */
    private boolean mayNotFit(long count) {
        return count > Math.max(1, demand.maxSpare()) || position().last() + 2 * count > capacity;
    }

    private CompletableFuture<BlockStore.Offer> fetch(BlockStore.Reply reply, long needed, boolean isAllNeeded) {
        long spare = reply.identified() ? spare() : 0;
        long size = needed + spare;
        return parts.ledger()
                .advance(row, reply.generation() * GENERATION + reply.limit(), size)
                .thenApply(value -> {
                    long end = value % GENERATION;
                    if (end - size > reply.limit()) {
                        forgetDemand();
                    }
                    boolean exact = isAllNeeded
                            && spare == 0
                            && reply.counter() == reply.limit()
                            && end <= capacity
                            && table.isOursAlone();
                    return new BlockStore.Offer(reply.ticket(), end - size, end, value / GENERATION, exact);
                });
    }

    /** Another caller has the ticket. */
    private CompletableFuture<Reservation> pollAgain(long count, BooleanSupplier wanted, int round) {
        if (round >= MOST_POLLS || !wanted.getAsBoolean()) {
            RedisIdException cause = parts.ledger().lastFailure();
            throw cause != null
                    ? cause
                    : Failures.retryable("Another instance is still fetching numbers from the ledger.");
        }
        CompletableFuture<Void> pause = new CompletableFuture<>();
        parts.timer().schedule(() -> pause.complete(null), 1 + round / 2, MILLISECONDS);
        return pause.thenCompose(over -> take(count, NO_OFFER, wanted, round + 1));
    }

    private CompletableFuture<Reservation> takeAlone(long count) {
        return table.recheckSharing(parts.health().outages())
                .thenCompose(checked -> {
                    if (!table.isOursAlone()) {
                        throw Failures.retryable("Redis is not available. " + NOT_ALONE);
                    }
                    return mayNotFit(count)
                            ? advance(0).thenApply(this::learn)
                            : CompletableFuture.completedFuture(position());
                })
                .thenCompose(before -> before.last() + count > capacity
                        ? CompletableFuture.completedFuture(before)
                        : advance(count).thenApply(value -> {
                            long end = value % GENERATION;
                            return end > capacity
                                    ? learn(value)
                                    : keep(new BlockStore.Offer("", end - count, end, value / GENERATION, true));
                        }));
    }

    /** Uses a block without Redis. */
    private Reservation keep(BlockStore.Offer block) {
        learn(block.offerGeneration(), block.offerEnd(), 0, false);
        parts.issuedAlone().accept(this, block.offerEnd() - block.offerStart());
        return new Reservation(period, true, block.offerEnd(), 0, block.offerGeneration());
    }

    boolean isScoped() {
        return !scope.isEmpty();
    }

    private CompletableFuture<Long> advance(long by) {
        Reservation known = position();
        return parts.ledger().advance(row, known.generation() * GENERATION + known.last(), by);
    }

    /** Has no reply where the ledger can do without one. */
    private CompletableFuture<Optional<BlockStore.Reply>> askIfUp() {
        return parts.health().isDown() && table.isOursAlone()
                ? CompletableFuture.completedFuture(Optional.empty())
                : ask(0, NO_OFFER).thenApply(Optional::of);
    }

    private CompletableFuture<BlockStore.Reply> ask(long count, BlockStore.Offer offer) {
        return watched(send(count, offer)).thenCompose(reply -> {
            learn(reply.generation(), reply.counter(), reply.floor(), false);
            if (count > 0 && reply.status() == BlockStore.Status.OK) {
                noteTaken(reply.counter());
            }
            return table.learnFrom(reply)
                    .thenCompose(noted -> recordOthersNumbers(reply, count))
                    .thenApply(done -> {
                        noteBlock(admitted ? reply.limit() : 0, true);
                        return reply;
                    });
        });
    }

    /** A call does this when it fetches a block. A look must too, or a quiet table would stay unprotected after a move. */
    private CompletableFuture<Long> recordOthersNumbers(BlockStore.Reply reply, long count) {
        long value = reply.generation() * GENERATION + reply.counter();
        return count > 0 || reply.sharedFor() == 0 || value <= recorded
                ? CompletableFuture.completedFuture(value)
                : parts.ledger().advance(row, value, 0).thenApply(stored -> recorded = stored);
    }

    /** Where the ledger could serve alone, a request that fails or is slow means that Redis is down. */
    private <T> CompletableFuture<T> watched(CompletableFuture<T> sent) {
        if (!table.isOursAlone()) {
            return sent;
        }
        return parts.health().impatiently(sent).whenComplete((reply, failure) -> {
            if (failure != null && Failures.isRetryable(failure)) {
                parts.health().wentDown(failure, () -> send(0, NO_OFFER));
            }
        });
    }

    private CompletableFuture<BlockStore.Reply> send(long count, BlockStore.Offer offer) {
        return table.name
                .ensure(period, () -> true)
                .thenCompose(registered -> table.claimScopes(isScoped(), parts.store()))
                .thenCompose(claimed -> {
                    Reservation known = position();
                    var request = new BlockStore.Request(
                            period.field(),
                            count,
                            capacity,
                            known.last(),
                            known.generation(),
                            known.floor(),
                            spare() / 2,
                            parts.ledger().id(),
                            ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE),
                            isScoped() ? SCOPE_LIFE : 0,
                            System.currentTimeMillis(),
                            parts.index().processTrust.isTrusted(),
                            offer);
                    return parts.store().run(table.name.key(period, scope), request);
                });
    }

    /** Not learned, because the value may end a block that another caller is about to offer. */
    private Reservation toPosition(long ledgerValue) {
        return new Reservation(
                period, false, Math.min(ledgerValue % GENERATION, capacity), 0, ledgerValue / GENERATION);
    }

    private Reservation learn(long ledgerValue) {
        Reservation seen = toPosition(ledgerValue);
        return learn(seen.generation(), seen.last(), 0, true);
    }

    private Reservation learn(long seenGeneration, long counter, long seenFloor, boolean moved) {
        Reservation known;
        synchronized (this) {
            if (seenGeneration > generation) {
                generation = seenGeneration;
                high = 0;
                floor = -1;
            }
            if (seenGeneration == generation) {
                high = Math.max(high, counter);
                if (moved || seenFloor > floor) {
                    demand.forget();
                }
                floor = Math.max(floor, seenFloor);
            }
            known = position();
        }
        listener.accept(known);
        return known;
    }

    /** Only a reply that gave numbers shows where the counter really is; Redis may have forgotten it before. */
    private synchronized void noteTaken(long counter) {
        demand.note(counter, parts.clock().millis());
    }

    private synchronized void forgetDemand() {
        demand.forget();
    }

    private synchronized long spare() {
        return demand.spare(parts.clock().millis());
    }

    private synchronized Reservation position() {
        return new Reservation(period, false, high, floor, generation);
    }
}
