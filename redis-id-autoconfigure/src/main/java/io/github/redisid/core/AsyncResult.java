package io.github.redisid.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinTask;

/**
 * The future that a user holds for a call, and any stage derived from it. A pool's thread that waits for it delivers the
 * outcome itself: otherwise enough such callbacks would wait for each other until the timeout.
 */
final class AsyncResult<T> extends CompletableFuture<T> {

    private final Call call;
    private final Runnable deliver;

    AsyncResult(Call call, Runnable deliver) {
        this.call = call;
        this.deliver = deliver;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new AsyncResult<>(call, deliver);
    }

    @Override
    public T join() {
        help();
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        help();
        return super.get();
    }

    private void help() {
        if (ForkJoinTask.inForkJoinPool()) {
            call.exceptionally(failure -> Buffer.MISS).join();
            deliver.run();
        }
    }
}
