package io.github.redisid.core;

import java.util.concurrent.CompletableFuture;

/** A caller who waits for consecutive numbers. It completes with the first of them. */
final class Call extends CompletableFuture<Long> {

    final int count;

    Call(int count) {
        this.count = count;
    }
}
