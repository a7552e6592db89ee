package io.github.redisid.internal.supply;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.internal.support.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Completes users' futures, whose callbacks must never hold up the Redis client's thread. It adds threads while results
 * wait, so callbacks may block, also on each other's futures, and no result is ever failed for that.
 */
public final class CallbackPool implements Executor {

    private static final int USUAL_THREADS = 2;

    /** Beyond this, threads are added only while every one of them is blocked. */
    private static final int MANY_THREADS = 256;

    private static final long CHECK_MILLIS = 10;

    private final ThreadPoolExecutor pool = Threads.pool("callback", USUAL_THREADS);
    private final ScheduledExecutorService timer;
    private final LongAdder submitted = new LongAdder();
    private final AtomicBoolean checking = new AtomicBoolean();

    public CallbackPool(ScheduledExecutorService timer) {
        this.timer = timer;
    }

    @Override
    public void execute(Runnable completion) {
        pool.execute(completion);
        submitted.increment();
        checkSoon();
    }

    private void checkSoon() {
        if (!checking.get() && checking.compareAndSet(false, true)) {
            long submittedBefore = submitted.sum();
            Runnable oldest = pool.getQueue().peek();
            timer.schedule(() -> check(submittedBefore, oldest), CHECK_MILLIS, MILLISECONDS);
        }
    }

    private void check(long submittedBefore, @Nullable Runnable oldestBefore) {
        checking.set(false);
        Runnable oldest = pool.getQueue().peek();
        if (oldest == null) {
            pool.setCorePoolSize(USUAL_THREADS);
            return;
        }
        int threads = pool.getPoolSize();
        boolean resultsWait = submitted.sum() - pool.getQueue().size() < submittedBefore;
        if (oldest == oldestBefore || (resultsWait && threads < MANY_THREADS)) {
            pool.setCorePoolSize(Math.max(USUAL_THREADS, threads + Math.min(threads, MANY_THREADS)));
        }
        checkSoon();
    }
}
