package io.github.redisid.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future that a user holds for a call, and any stage derived from it. The call completes on the Redis client's
 * thread, which a callback must never hold up, so the outcome is delivered on a pool. A pool's thread that waits for
 * the outcome delivers it itself: otherwise enough such callbacks would wait for each other forever.
 */
final class AsyncResult<T> extends CompletableFuture<T> {

    private final Delivery delivery;

    private AsyncResult(Delivery delivery) {
        this.delivery = delivery;
    }

    /** Completes with what {@code outcome} returns or throws, once the call is done. */
    static <T> CompletableFuture<T> of(Call call, Supplier<T> outcome, Executor pool) {
        Delivery delivery = new Delivery(call);
        AsyncResult<T> result = new AsyncResult<>(delivery);
        delivery.set(() -> {
            try {
                result.complete(outcome.get());
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        call.whenComplete((first, failure) -> pool.execute(delivery));
        return result;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new AsyncResult<>(delivery);
    }

    @Override
    public T join() {
        delivery.help();
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        delivery.help();
        return super.get();
    }

    /** Runs once, on whichever thread comes first. */
    @SuppressWarnings("serial")
    private static final class Delivery extends AtomicReference<@Nullable Runnable> implements Runnable {
        private final Call call;

        Delivery(Call call) {
            this.call = call;
        }

        void help() {
            if (ForkJoinTask.inForkJoinPool()) {
                call.exceptionally(failure -> Buffer.MISS).join();
                run();
            }
        }

        @Override
        public void run() {
            Runnable task = getAndSet(null);
            if (task != null) {
                task.run();
            }
        }
    }
}
