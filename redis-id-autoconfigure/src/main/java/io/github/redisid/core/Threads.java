package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Our own threads, so that the application's executors stay as they are. All are daemons and end when idle, so none
 * needs shutting down or keeps a JVM alive.
 */
final class Threads {

    private static final long IDLE_SECONDS = 5;
    private static final int CALLBACK_THREADS = 16;
    private static final int MAX_CALLBACK_THREADS = 256;

    private Threads() {}

    static ThreadPoolExecutor pool(String job, int size) {
        var pool = new ThreadPoolExecutor(size, size, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), named(job));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Starts a thread only when none is idle, and drops a task when all are busy. */
    static Executor onDemand(String job, int most) {
        return new ThreadPoolExecutor(
                0,
                most,
                IDLE_SECONDS,
                SECONDS,
                new SynchronousQueue<>(),
                named(job),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    static ScheduledExecutorService scheduler(String job) {
        var scheduler = new ScheduledThreadPoolExecutor(1, named(job));
        scheduler.setKeepAliveTime(IDLE_SECONDS, SECONDS);
        scheduler.allowCoreThreadTimeOut(true);
        scheduler.setRemoveOnCancelPolicy(true);
        return scheduler;
    }

    /** A fork-join pool, because it adds a thread when a callback joins another future. */
    static Executor callbacks() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        ForkJoinPool.ForkJoinWorkerThreadFactory factory = pool -> {
            ForkJoinWorkerThread thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
            thread.setName("redis-id-callback");
            thread.setContextClassLoader(loader);
            return thread;
        };
        return new ForkJoinPool(
                CALLBACK_THREADS, factory, null, true, 0, MAX_CALLBACK_THREADS, 1, pool -> true, IDLE_SECONDS, SECONDS);
    }

    /** A thread may start during any caller's request, and must not keep that caller's class loader or thread locals. */
    private static ThreadFactory named(String job) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return task -> {
            Thread thread = new Thread(null, task, "redis-id-" + job, 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            return thread;
        };
    }
}
