package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdGenerator;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Puts the parts together and runs the background work. Creating one makes no call to Redis. */
public final class Engine implements AutoCloseable {

    private final Context context;
    private final Tables tables;
    private final Heartbeat heartbeat;
    private final RedisIdGenerator generator;
    private final RedisIdCleaner cleaner;
    private final List<LongConsumer> reservationListeners = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService heartbeatThread = Threads.scheduler("heartbeat");
    private List<Future<?>> background = List.of();

    /**
     * Reads the state file.
     *
     * @param redisAddress tells this Redis's state file from those of others
     */
    public Engine(RedisConnectionFactory factory, String redisAddress, Settings settings, Clock clock) {
        ScheduledExecutorService timer = Threads.scheduler("timer");
        RedisStore store = new RedisStore(Link.to(factory), settings, timer);
        StateFile file = new StateFile(settings.stateDir(), redisAddress, settings.keyPrefix());
        StateKeeper state = new StateKeeper(file, clock, settings.recovery());
        LongConsumer reservationNanos = nanos -> reservationListeners.forEach(listener -> listener.accept(nanos));
        this.context = new Context(
                settings,
                clock,
                store,
                state,
                timer,
                new Callbacks(new Deadlines(settings.timeout(), timer)),
                reservationNanos);
        this.tables = new Tables(context);
        this.heartbeat = new Heartbeat(tables, store);
        this.generator = new Generator(tables);
        this.cleaner = new Cleaner(factory, context);
        state.keep(tables);
    }

    public RedisIdGenerator generator() {
        return generator;
    }

    public RedisIdCleaner cleaner() {
        return cleaner;
    }

    public Settings settings() {
        return context.settings();
    }

    public Clock clock() {
        return context.clock();
    }

    /** Starts the heartbeat and the regular saving of the state file. The generator works without them too. */
    public synchronized void start() {
        if (background.isEmpty() && context.settings().recovery()) {
            Runnable beat = () -> heartbeat.beat(Heartbeat.PERIOD.dividedBy(2));
            background = List.of(
                    heartbeatThread.scheduleWithFixedDelay(beat, 0, Heartbeat.PERIOD.toMillis(), MILLISECONDS),
                    context.state().saveEvery(Heartbeat.PERIOD));
        }
    }

    /** Ends the background work, saves the state file and releases the connection. It can be started again. */
    public synchronized void stop() {
        background.forEach(task -> task.cancel(false));
        background = List.of();
        context.store().disconnect();
        context.state().saveNow(context.settings().timeout());
    }

    @Override
    public void close() {
        context.store().close();
        stop();
    }

    /** The tables that this instance knows, by name. */
    public List<TableStatus> tables() {
        return tables.all().stream()
                .map(Table::status)
                .sorted(Comparator.comparing(TableStatus::name))
                .toList();
    }

    public boolean isStateFileUnwritable() {
        return context.state().isUnwritable();
    }

    /** Gives the listener a live view of every table, now and later. */
    public void onEachTable(Consumer<Supplier<TableStatus>> listener) {
        tables.onEach(table -> listener.accept(table::status));
    }

    /** Tells the listener the nanoseconds of each reservation. It runs on the Redis client's thread and must not block. */
    public void onReservation(LongConsumer listener) {
        reservationListeners.add(listener);
    }

    Heartbeat heartbeat() {
        return heartbeat;
    }
}
