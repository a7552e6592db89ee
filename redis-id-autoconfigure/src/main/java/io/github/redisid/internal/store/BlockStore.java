package io.github.redisid.internal.store;

import io.github.redisid.internal.client.ScriptRunner;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs the script that shares a ledger's block among the instances. */
public final class BlockStore {

    private static final RecordScript<Request, Reply> BLOCK =
            new RecordScript<>(Request.class, Reply.class, "server", "identity", "block");

    private final ScriptRunner redis;

    /**
     * Asks for numbers of one counter.
     *
     * @param count how many numbers to take; 0 only looks, or only offers
     * @param high the highest number that the caller knows to be used, in its generation
     * @param skipTo buffers must drop the numbers up to this one
     * @param lowWater with fewer numbers than this left in the block, the caller will fetch the next
     * @param ledger tells the caller's ledger from any other
     * @param nonce goes into a new ticket
     * @param expiresIn if not 0, the key's life from each new block on
     * @param now the caller's time, for a Redis that refuses TIME
     */
    public record Request(
            String field,
            long count,
            long capacity,
            long high,
            long highGeneration,
            long skipTo,
            long lowWater,
            long ledger,
            long nonce,
            long expiresIn,
            long now,
            boolean trustProcess,
            Offer offer) {}

    /**
     * A block that the ledger has granted: the numbers above its start, up to its end.
     *
     * @param offerIsExact whether it holds the caller's numbers and no others, so that the caller can do without Redis
     */
    public record Offer(
            String offerTicket, long offerStart, long offerEnd, long offerGeneration, boolean offerIsExact) {

        public static final Offer NONE = new Offer("", 0, 0, 0, false);
    }

    /**
     * Where the counter stands.
     *
     * @param limit the last number of the block
     * @param ticket if not empty, the caller must fetch a block, and offer it with this
     * @param identified whether a restart of this server would be noticed, without which it keeps no spare numbers
     * @param sharedFor how many milliseconds ago, at least 1, someone without this ledger used the table; or 0
     * @param usedBefore whether the table's hash shows use under another strategy, at any time
     * @param otherLedger whether another ledger granted the block
     */
    public record Reply(
            Status status,
            long counter,
            long limit,
            long generation,
            long floor,
            String ticket,
            boolean identified,
            long sharedFor,
            boolean usedBefore,
            boolean otherLedger,
            @Nullable Corruption corruption) {}

    /** Only with {@code OK} were numbers taken. */
    public enum Status {
        OK,
        TOO_FEW_LEFT,
        /** The block lacks the numbers. */
        EMPTY,
        /** An exact offer came too late for its ticket, so its numbers are still the caller's. */
        RETURNED,
        CORRUPT
    }

    public BlockStore(ScriptRunner redis) {
        this.redis = redis;
    }

    public CompletableFuture<Reply> run(String key, Request request) {
        return BLOCK.run(redis, key, request).thenApply(reply -> {
            Corruption.check(reply.corruption(), key);
            return reply;
        });
    }

    /** Returns the last number taken, or 0. */
    public CompletableFuture<Long> tryShortcut(String key, Shortcut.Request request, long lowWater) {
        return Shortcut.BLOCK
                .run(redis, key, new Shortcut.BlockRequest(request, lowWater))
                .thenApply(Shortcut.Reply::last);
    }
}
