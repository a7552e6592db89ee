package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.RedisIdGenerator;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Carries facts across restarts of the application: reads the state file at start-up, and writes it on a thread of its
 * own. Trouble with the file costs one warning, never an ID.
 */
final class StateKeeper {

    private static final Log LOG = LogFactory.getLog(RedisIdGenerator.class);

    private final StateFile file;
    private final Clock clock;
    private final boolean enabled;
    private final ScheduledExecutorService thread = Threads.scheduler("state");
    private final AtomicBoolean saveIsDue = new AtomicBoolean();
    private final AtomicBoolean warned = new AtomicBoolean();
    private final Map<String, List<StateFile.Entry>> restoredByFoldedName = new HashMap<>();
    private volatile Supplier<List<Table>> tables = List::of;
    private volatile boolean unwritable;
    private List<StateFile.Entry> lastSaved = List.of();

    StateKeeper(StateFile file, Clock clock, boolean enabled) {
        this.file = file;
        this.clock = clock;
        this.enabled = enabled;
        if (enabled) {
            load();
        }
    }

    private void load() {
        try {
            StateFile.Contents contents = file.read(clock.millis());
            restoredByFoldedName.putAll(contents.entries().stream()
                    .collect(Collectors.groupingBy(entry -> TableSettings.fold(entry.table()))));
            if (!contents.whole()) {
                warnOnce("is damaged. What can be read of it is used, and it will be written anew.");
            }
        } catch (IOException e) {
            warnOfFailure("read", e);
        }
    }

    /** Adds the tables in the file to these, and saves the facts of all of them from now on. */
    void keep(Tables kept) {
        restoredByFoldedName
                .values()
                .forEach(entries -> entries.forEach(entry -> kept.adopt(entry.table(), entry.shape())));
        tables = kept::all;
        if (enabled) {
            thread.execute(this::removeAbandonedFiles);
        }
    }

    private void removeAbandonedFiles() {
        try {
            // The real time, so that a test's clock cannot remove the files of other applications.
            file.removeAbandoned(System.currentTimeMillis());
        } catch (IOException e) {
            LOG.debug("Old state files were not removed", e);
        }
    }

    void restore(String table, Facts facts) {
        restoredByFoldedName
                .getOrDefault(TableSettings.fold(table), List.of())
                .forEach(entry -> facts.restore(entry.field(), entry.high()));
    }

    Path file() {
        return file.path;
    }

    boolean isUnwritable() {
        return unwritable;
    }

    ScheduledFuture<?> saveEvery(Duration period) {
        return thread.scheduleWithFixedDelay(this::save, period.toMillis(), period.toMillis(), MILLISECONDS);
    }

    void saveSoon() {
        if (enabled && saveIsDue.compareAndSet(false, true)) {
            thread.execute(this::save);
        }
    }

    /** Waits no longer than that, so that a hanging disk cannot hold up the application's exit. */
    void saveNow(Duration patience) {
        if (enabled) {
            CompletableFuture.runAsync(this::save, thread)
                    .completeOnTimeout(null, patience.toMillis(), MILLISECONDS)
                    .join();
        }
    }

    private void save() {
        saveIsDue.set(false);
        try {
            long now = clock.millis();
            List<StateFile.Entry> entries = new ArrayList<>();
            for (Table table : tables.get()) {
                table.counter
                        .facts
                        .highs(now)
                        .forEach((field, high) -> entries.add(
                                new StateFile.Entry(table.settings.name(), table.layout.shape(), field, high)));
            }
            if (!entries.equals(lastSaved)) {
                file.merge(entries, now);
                lastSaved = entries;
                unwritable = false;
            }
        } catch (IOException | RuntimeException e) {
            unwritable = true;
            warnOfFailure("written", e);
        }
    }

    private void warnOfFailure(String action, Exception cause) {
        warnOnce(
                "cannot be " + action + " (" + cause + "). IDs could repeat if Redis is emptied while no instance runs."
                        + " Set redis-id.recovery.state-dir to a writable folder, or set redis-id.recovery.assume-used=true.");
    }

    private void warnOnce(String problem) {
        if (warned.compareAndSet(false, true)) {
            LOG.warn("The state file " + file.path + " " + problem);
        }
    }
}
