package io.github.redisid.internal.recovery;

import io.github.redisid.internal.client.ScriptRunner;
import io.github.redisid.internal.settings.Settings;
import io.github.redisid.internal.store.IndexEntry;
import io.github.redisid.internal.store.IndexStore;
import io.github.redisid.internal.store.Keys;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** This instance's view of the index, and what it has yet to tell the others there. */
public final class SharedIndex {

    private static final long BETWEEN_INSPECTIONS = Duration.ofMinutes(1).toNanos();
    private static final IndexStore.Reply NO_REPLY =
            new IndexStore.Reply("", 0, false, true, 0, 0, "", "", "", true, "");

    public final Keys keys;
    public final ProcessTrust processTrust = new ProcessTrust();

    private final IndexStore store;
    private final Clock clock;
    private final long waitMillis;
    private final LossWait wait;
    private final AtomicBoolean alarm = new AtomicBoolean();
    private final AtomicReference<String> busy = new AtomicReference<>("");
    private volatile IndexStore.Reply last = NO_REPLY;
    private volatile boolean remembers;
    private volatile String evictionPolicy = "";
    private volatile long nextInspection = System.nanoTime();

    public SharedIndex(ScriptRunner redis, Keys keys, Clock clock, Duration lossWait) {
        this.store = new IndexStore(redis, keys);
        this.keys = keys;
        this.clock = clock;
        this.waitMillis = lossWait.toMillis();
        this.wait = new LossWait(lossWait);
    }

    /** Registers the entries, if any, and brings this view up to date. */
    public CompletableFuture<IndexStore.Reply> exchange(List<IndexEntry> entries) {
        return exchange(IndexEntry.toLines(entries));
    }

    /** Whether any instance has registered the table. */
    public CompletableFuture<Boolean> knows(String table) {
        return exchange(IndexEntry.lookUp(table))
                .thenApply(reply -> reply.parsedEntries().get(0).isPresent());
    }

    private CompletableFuture<IndexStore.Reply> exchange(String entries) {
        long now = clock.millis();
        boolean alarming = alarm.getAndSet(false);
        long sentAt = System.nanoTime();
        boolean inspect = sentAt - nextInspection >= 0;
        var request = new IndexStore.Request(
                entries,
                Settings.MAX_TABLES,
                now,
                since(),
                remembers,
                alarming,
                busy.getAndSet(""),
                waitMillis,
                wait.waitedFor(),
                processTrust.isTrusted(),
                inspect);
        return store.run(request).whenComplete((reply, failure) -> {
            if (failure == null) {
                learn(reply, inspect, sentAt);
            } else if (alarming) {
                raiseAlarm();
            }
        });
    }

    private void learn(IndexStore.Reply reply, boolean inspected, long sentAt) {
        if (reply.held()) {
            wait.note(reply.since(), false);
        }
        if (!reply.hasReplid()) {
            processTrust.note(reply.server(), reply.otherProcess(), sentAt, System.nanoTime());
        }
        if (inspected) {
            evictionPolicy = reply.evictionPolicy();
            nextInspection = System.nanoTime() + BETWEEN_INSPECTIONS;
        }
        last = reply;
    }

    public IndexStore.Reply last() {
        return last;
    }

    public long since() {
        return last.since();
    }

    public long waitMillis() {
        return waitMillis;
    }

    /** The server to which all running instances have had time to report, if there is one. */
    public String settledServer() {
        IndexStore.Reply reply = last;
        return reply.held() ? "" : reply.server();
    }

    public String evictionPolicy() {
        return evictionPolicy;
    }

    /** From now on, an index that is not the one this instance knows proves a loss. */
    public void noteUse() {
        remembers = true;
    }

    public void raiseAlarm() {
        alarm.set(true);
    }

    public void offerBusy(String table, String shape) {
        String entry = table + "=" + shape;
        if (!("," + last.busy() + ",").contains("," + entry + ",")) {
            busy.set(entry);
        }
    }
}
