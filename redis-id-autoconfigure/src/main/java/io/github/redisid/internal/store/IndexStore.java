package io.github.redisid.internal.store;

import io.github.redisid.internal.client.ScriptRunner;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Runs the script through which instances register table names and tell each other of losses. */
public final class IndexStore {

    private static final RecordScript<Request, Reply> INDEX =
            new RecordScript<>(Request.class, Reply.class, "server", "identity", "index");

    private final ScriptRunner redis;
    private final Keys keys;

    /**
     * Times are in epoch milliseconds.
     *
     * @param entries to register, from {@link IndexEntry#toLines}
     * @param limit the most tables; listed ones and those that have been used are admitted beyond it
     * @param knownSince the index's {@code since} in the caller's last reply
     * @param remembers whether the caller has used a table, so that another {@code since} proves a loss
     * @param alarm tells all instances that a table has lost writes
     * @param busy a table to add to the busy ones, as {@code name=shape}
     * @param inspect whether to read the eviction policy
     */
    public record Request(
            String entries,
            long limit,
            long now,
            long knownSince,
            boolean remembers,
            boolean alarm,
            String busy,
            long waitMillis,
            long waitedFor,
            boolean trustProcess,
            boolean inspect) {}

    /**
     * The state of the index.
     *
     * @param entries a line for each one sent: the entry that now stands, or nothing where it was not admitted
     * @param since when the index was created, or first seen on this server
     * @param otherProcess whether this request found the index stamped by another process
     * @param held whether running instances still have time to register their names again
     * @param lostAt the latest {@code since} before which a running instance had used a table
     * @param alarms changes with each alarm
     * @param busy tables that have run ahead of the clock line, which idle instances should follow too
     * @param retiredBefore the field of a day before which the counters of retired tables are gone
     * @param server the replication ID or, without one, what identifies the process
     */
    public record Reply(
            String entries,
            long since,
            boolean otherProcess,
            boolean held,
            long lostAt,
            long alarms,
            String busy,
            String retiredBefore,
            String server,
            boolean hasReplid,
            String evictionPolicy) {

        public List<Optional<IndexEntry>> parsedEntries() {
            return entries.lines().map(IndexEntry::parse).toList();
        }
    }

    public IndexStore(ScriptRunner redis, Keys keys) {
        this.redis = redis;
        this.keys = keys;
    }

    public CompletableFuture<Reply> run(Request request) {
        return INDEX.run(redis, keys.index(), request);
    }
}
