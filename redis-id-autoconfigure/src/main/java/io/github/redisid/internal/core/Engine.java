package io.github.redisid.internal.core;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.internal.client.RedisAddress;
import io.github.redisid.internal.client.ScriptRunner;
import io.github.redisid.internal.recovery.JumpRecovery;
import io.github.redisid.internal.recovery.NoRecovery;
import io.github.redisid.internal.recovery.Recovery;
import io.github.redisid.internal.settings.Settings;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.settings.TableSettings.Strategy;
import io.github.redisid.internal.store.Cleaner;
import io.github.redisid.internal.store.Keys;
import io.github.redisid.internal.support.Failures;
import io.github.redisid.internal.support.Retries;
import io.github.redisid.internal.support.Threads;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongConsumer;
import org.apache.commons.logging.LogFactory;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Puts the parts together and runs the background work. Creating one makes no call to Redis. */
public final class Engine implements AutoCloseable {

    /** Enough for a client's cold start on a host that has a tenth of a core to spare. */
    private static final Duration LONGEST_START = Duration.ofSeconds(10);

    private final Settings settings;
    private final Clock clock;
    private final ScriptRunner redis;
    private final Recovery recovery;
    private final Calls calls;
    private final Tables tables;
    private final Heartbeat heartbeat;
    private final RedisIdGenerator generator;
    private final RedisIdCleaner cleaner;
    private boolean started;

    /**
     * Reads the state files.
     *
     * @param lossWait how long running instances get to report after a loss
     */
    public Engine(
            RedisConnectionFactory factory, RedisAddress address, Settings settings, Clock clock, Duration lossWait) {
        ScheduledExecutorService timer = Threads.scheduler("timer");
        this.settings = settings;
        this.clock = clock;
        this.redis = new ScriptRunner(factory, settings.timeout(), timer);
        this.recovery = settings.recovery() == Strategy.JUMP
                ? new JumpRecovery(redis, address, settings, clock, lossWait)
                : new NoRecovery(redis, new Keys(settings.keyPrefix()), clock);
        this.calls = new Calls(settings.timeout(), timer, redis::isShutDown);
        this.tables = new Tables(settings, this::createTable);
        this.heartbeat = new Heartbeat(tables, recovery);
        this.generator = new Generator(tables);
        this.cleaner = new Cleaner(redis, factory, settings, clock, tables::mayRetire);
        recovery.savedTables().forEach(tables::adopt);
    }

    private Table createTable(TableSettings table, boolean listed) {
        return new Table(table, listed, settings.zone(), recovery, calls, clock);
    }

    public RedisIdGenerator generator() {
        return generator;
    }

    public RedisIdCleaner cleaner() {
        return cleaner;
    }

    public Settings settings() {
        return settings;
    }

    public Clock clock() {
        return clock;
    }

    /** Starts the background work, and waits until a first call would be quick. It does not wait for a Redis that is down. */
    public synchronized void start() {
        if (started) {
            return;
        }
        started = true;
        redis.start();
        heartbeat.start();
        try {
            Retries.await(this::rehearse, LONGEST_START, last -> Failures.retryable("Redis is silent."));
        } catch (RedisIdException e) {
            LogFactory.getLog(Engine.class).debug("Starting without Redis", e);
        }
    }

    private CompletableFuture<Boolean> rehearse() {
        return recovery.rehearse(tables.defaultFormat()).handle((ready, failure) -> {
            if (failure == null ? !ready : ScriptRunner.wasSilent(failure)) {
                throw Failures.retryable("Redis is not ready.");
            }
            return failure == null;
        });
    }

    /** Ends the background work, saves the state file and releases the connection. It can be started again. */
    public synchronized void stop() {
        started = false;
        heartbeat.stop();
        redis.stop();
        recovery.save(settings.timeout());
    }

    @Override
    public void close() {
        redis.close();
        tables.all().forEach(Table::close);
        stop();
    }

    /** The tables that this instance knows, by name. */
    public List<TableStatus> tables() {
        return tables.all().stream()
                .map(table -> table.view.get())
                .sorted(Comparator.comparing(TableStatus::name))
                .toList();
    }

    /** What weakens the protection against repeats just now. */
    public List<String> weaknesses() {
        return recovery.weaknesses();
    }

    /** Tells the listener of every table, now and later. */
    public void listen(TableListener listener) {
        tables.listen(listener);
    }

    /** Tells the listener the nanoseconds of each reservation. It runs on the Redis client's thread and must not block. */
    public void onReservation(LongConsumer listener) {
        calls.roundTripListeners.add(listener);
    }

    Heartbeat heartbeat() {
        return heartbeat;
    }
}
