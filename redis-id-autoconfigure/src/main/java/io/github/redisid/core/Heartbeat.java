package io.github.redisid.core;

import io.github.redisid.RedisIdTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Reserves nothing for quiet tables, over and over. That keeps an idle instance's facts fresh, and repairs a flush
 * before an instance that knows nothing meets it.
 */
final class Heartbeat {

    static final Duration PERIOD = Duration.ofSeconds(2);

    /** With more tables than this they take turns, until one of them shows a loss. */
    private static final int TABLES_PER_BEAT = 200;

    private static final int IN_FLIGHT = 50;
    private static final Log LOG = LogFactory.getLog(Heartbeat.class);

    private final Tables tables;
    private final RedisStore store;
    private final Queue<Table> turns = new ArrayDeque<>();
    private final Set<String> usedInIndex = new HashSet<>();
    private String indexVersion = "";

    Heartbeat(Tables tables, RedisStore store) {
        this.tables = tables;
        this.store = store;
    }

    /** Visits the tables that have had no reply for that long. Blocks, but never throws. */
    synchronized void beat(Duration quiet) {
        try {
            CompletableFuture<RedisStore.Index> index = store.readIndex(indexVersion);
            if (turns.isEmpty()) {
                turns.addAll(tables.all());
            }
            if (visit(nextTurns(quiet))) {
                visit(tables.all());
            }
            learnFrom(index.join());
            enterUsedTables();
        } catch (RuntimeException e) {
            // Callers report an outage themselves, and the next beat tries again.
            LOG.debug("The heartbeat failed", e);
        }
    }

    private List<Table> nextTurns(Duration quiet) {
        List<Table> due = new ArrayList<>();
        while (due.size() < TABLES_PER_BEAT && !turns.isEmpty()) {
            Table table = turns.remove();
            if (table.counter.nanosSinceLastReply() >= quiet.toNanos()) {
                due.add(table);
            }
        }
        return due;
    }

    /** Returns whether any table jumped. */
    private boolean visit(List<Table> due) {
        long jumpsBefore = jumps(due);
        for (List<Table> group : groups(due)) {
            List<CompletableFuture<Boolean>> answers = group.stream()
                    .map(table -> table.heartbeat()
                            .handle((done, failure) ->
                                    failure == null || !(Failures.unwrap(failure) instanceof RedisIdTimeoutException)))
                    .toList();
            if (answers.stream().filter(CompletableFuture::join).count() == 0) {
                break;
            }
        }
        return jumps(due) > jumpsBefore;
    }

    private static long jumps(List<Table> tables) {
        return tables.stream().mapToLong(table -> table.counter.log.jumps()).sum();
    }

    private void learnFrom(RedisStore.Index index) {
        if (!index.version().equals(indexVersion)) {
            indexVersion = index.version();
            usedInIndex.clear();
            for (IndexEntry entry : index.entries()) {
                tables.learnOf(entry);
                if (entry.used()) {
                    usedInIndex.add(entry.name());
                }
            }
        }
    }

    /** Lets a newcomer tell a deleted hash from a new table, and rebuilds the index after a flush. */
    private void enterUsedTables() {
        List<IndexEntry> missing = tables.all().stream()
                .filter(table -> !usedInIndex.contains(table.settings.name()))
                .map(table -> table.counter.claim.entry())
                .filter(IndexEntry::used)
                .toList();
        groups(missing).forEach(group -> store.claim(group).join());
    }

    private static <T> List<List<T>> groups(List<T> items) {
        List<List<T>> groups = new ArrayList<>();
        for (int from = 0; from < items.size(); from += IN_FLIGHT) {
            groups.add(items.subList(from, Math.min(items.size(), from + IN_FLIGHT)));
        }
        return groups;
    }
}
