package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdTimeoutException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.support.locks.LockRegistry;

/**
 * The {@link RedisIdCleaner} bean. The lock only spares Redis a scan by every instance: pruning is harmless when done
 * twice, so losing the lock needs no word. It works on a thread of its own, outside any caller's transaction.
 */
final class Cleaner implements RedisIdCleaner {

    private static final long LEASE_MILLIS = 60_000;
    private static final Log LOG = LogFactory.getLog(RedisIdCleaner.class);

    private final RedisConnectionFactory factory;
    private final Context context;
    private final LockRegistry<?> locks;
    private final ThreadPoolExecutor thread = Threads.pool("cleaner", 1);
    private volatile KeyScan scan = new KeyScan();

    Cleaner(RedisConnectionFactory factory, Context context) {
        this.factory = factory;
        this.context = context;
        this.locks = privateRegistry(factory, context.store().lockRegistryKey());
    }

    /** Not a bean, which would make the application's own registry ambiguous. */
    private static RedisLockRegistry privateRegistry(RedisConnectionFactory factory, String key) {
        RedisLockRegistry registry = new RedisLockRegistry(factory, key, LEASE_MILLIS);
        // Its own executor's thread would keep the JVM alive.
        registry.setExecutor(Runnable::run);
        // Version 7.2 would try DELEX first, and log a stack trace on every Redis before 8.4. It has no setter.
        DirectFieldAccessor fields = new DirectFieldAccessor(registry);
        if (fields.isWritableProperty("supportsCasCadOperations")) {
            fields.setPropertyValue("supportsCasCadOperations", false);
        }
        return registry;
    }

    @Override
    public int deleteOldDays() {
        FutureTask<Integer> run = new FutureTask<>(this::clean);
        thread.execute(run);
        try {
            return awaitWhileRedisAnswers(run);
        } catch (ExecutionException e) {
            throw Failures.forThisCaller(Failures.ofCommand(e, context.store().tablePattern()));
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        } finally {
            thread.remove(run);
        }
    }

    private int awaitWhileRedisAnswers(Future<Integer> run) throws ExecutionException, InterruptedException {
        long timeout = context.settings().timeout().toMillis();
        String progress = scan.progress();
        while (true) {
            try {
                return run.get(timeout, MILLISECONDS);
            } catch (TimeoutException e) {
                String before = progress;
                progress = scan.progress();
                if (progress.equals(before) || progress.isEmpty()) {
                    throw new RedisIdTimeoutException(
                            Text.format(
                                    "The cleaner got no answer from Redis within %,d ms (redis-id.timeout).", timeout),
                            e);
                }
            }
        }
    }

    private int clean() {
        scan = new KeyScan();
        // Asked first, so that the application's connection is not touched while Redis is away.
        Instant own = context.clock().instant();
        Instant redis = context.store().time().join();
        // The earlier of the two, so that a fast clock cannot delete a live day.
        LocalDate cutoff = LocalDate.ofInstant(
                        own.isBefore(redis) ? own : redis, context.settings().zone())
                .minusDays(1);

        Lock lock = locks.obtain("cleaner");
        if (!lock.tryLock()) {
            return 0;
        }
        try {
            AtomicInteger days = new AtomicInteger();
            scan.forEachKey(
                    factory,
                    context.store().tablePattern(),
                    key -> days.addAndGet(context.store().prune(key, cutoff).join()));
            if (days.get() > 0) {
                LOG.info(Text.format("Removed %,d old days, keeping %s and later.", days.get(), cutoff));
            }
            return days.get();
        } finally {
            release(lock);
        }
    }

    private static void release(Lock lock) {
        try {
            lock.unlock();
        } catch (RuntimeException e) {
            LOG.debug("The cleaner's lock had run out, or will", e);
        }
    }
}
