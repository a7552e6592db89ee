package io.github.redisid.core;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A caller who waits for consecutive numbers. It completes with the first of them. */
final class Call extends CompletableFuture<Long> {

    final int count;

    private final boolean blocking;
    /** Set before the call completes, which publishes it. */
    private @Nullable Handover handover;

    /** The thread of a blocking call must report with {@link #pickedUp} once it has its numbers. */
    Call(int count, boolean blocking) {
        this.count = count;
        this.blocking = blocking;
    }

    /** Returns false if the caller has given up. */
    boolean serve(long first, Handover shared) {
        if (blocking && shared.expect()) {
            handover = shared;
        }
        boolean served = complete(first);
        if (!served) {
            pickedUp();
        }
        return served;
    }

    void pickedUp() {
        if (handover != null) {
            handover.arrive();
        }
    }
}
