package io.github.redisid.core;

import io.github.redisid.RedisIdTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Delivers the outcomes of async calls. A call completes on the Redis client's thread, which a user's callback must never
 * hold up, so the user's future completes on a pool. It ends within the timeout even if callbacks block the whole pool.
 */
final class Callbacks {

    private final Executor pool = Threads.callbacks();
    private final Executor rescue = Threads.pool("callback-rescue", 1);
    private final Deadlines deadlines;

    Callbacks(Deadlines deadlines) {
        this.deadlines = deadlines;
    }

    /**
     * A future for the call.
     *
     * @param toId turns the call's number into the result
     * @param toFailure turns a failure into the one that the user sees
     */
    CompletableFuture<String> deliver(
            Call call,
            LongFunction<String> toId,
            Supplier<RedisIdTimeoutException> timedOut,
            UnaryOperator<Throwable> toFailure) {
        // A thread that completes this has taken the delivery on; the deadline fails it.
        CompletableFuture<Boolean> taken = new CompletableFuture<>();
        AsyncResult<String> result = new AsyncResult<>(call, () -> taken.complete(true));
        taken.whenComplete((onTime, late) -> {
            if (late == null) {
                call.whenComplete((first, failure) -> {
                    if (failure == null) {
                        result.complete(toId.apply(first));
                    } else {
                        result.completeExceptionally(toFailure.apply(failure));
                    }
                });
                return;
            }
            Throwable failure = toFailure.apply(call.completeExceptionally(late) ? late : poolIsBlocked());
            Runnable fail = () -> result.completeExceptionally(failure);
            pool.execute(fail);
            rescue.execute(fail);
        });
        deadlines.watch(taken, timedOut);
        call.whenComplete((first, failure) -> pool.execute(() -> taken.complete(true)));
        return result;
    }

    private static RedisIdTimeoutException poolIsBlocked() {
        return new RedisIdTimeoutException(
                "The result was not delivered within redis-id.timeout, because callbacks on earlier results block every"
                        + " redis-id-callback thread. Run blocking work on an executor of your own.",
                null);
    }
}
