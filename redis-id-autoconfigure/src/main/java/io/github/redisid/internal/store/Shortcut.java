package io.github.redisid.internal.store;

import io.github.redisid.internal.client.ScriptRunner;
import java.util.concurrent.CompletableFuture;

/**
 * The usual request, in a script that does nothing else. It takes the numbers if the counter is as the caller last saw it,
 * on the same server. In any other case it changes nothing, and the caller runs its strategy's whole script.
 */
public final class Shortcut {

    public static final long NO_LEDGER = -1;

    private static final RecordScript<Request, Reply> SCRIPT =
            new RecordScript<>(Request.class, Reply.class, "server", "shortcut");

    /**
     * What must hold for the numbers to be taken.
     *
     * @param high the counter is at least this
     * @param version the counter's run; with a ledger, its generation
     * @param floor the counter's floor, so that the caller misses no skip
     * @param lowWater at least this many numbers stay in the ledger's block; or {@link #NO_LEDGER}
     */
    public record Request(
            String field, String count, long high, long capacity, String version, long floor, long lowWater) {}

    /** The counter is 0 if nothing was taken. The other value is Redis's time or, with a ledger, the block's limit. */
    public record Reply(long counter, long timeOrLimit) {}

    private Shortcut() {}

    static CompletableFuture<Reply> run(ScriptRunner redis, String key, Request request) {
        return SCRIPT.run(redis, key, request);
    }
}
