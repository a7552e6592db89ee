package io.github.redisid.core;

import java.util.HashMap;
import java.util.Map;

/** What this instance knows of one table's past. The script compares it with the hash to notice lost writes. */
final class Facts {

    private static final long NO_SESSION = 0;

    private final Map<String, High> highsByField = new HashMap<>();
    private boolean seen;
    private long lastReply;
    private long lastSession = NO_SESSION;

    /**
     * What goes to the script with one command.
     *
     * @param seen the table has existed
     * @param reconnected the connection has broken since the last reply
     */
    record Snapshot(boolean seen, long high, long run, long lastReply, boolean reconnected) {}

    synchronized Snapshot snapshot(Period period, long session) {
        High high = highsByField.getOrDefault(period.field(), High.NONE);
        boolean reconnected = lastSession != NO_SESSION && lastSession != session;
        return new Snapshot(seen, high.counter(), high.run(), lastReply, reconnected);
    }

    synchronized void learn(String field, High high) {
        seen = true;

        highsByField.merge(field, high, High::max);
    }

    /** Takes a high from the state file. */
    synchronized void restore(String field, High high) {
        learn(field, high);
        repliedIn(NO_SESSION, high.seenAt());
    }

    /** Notes a reply that can be trusted. */
    synchronized void repliedIn(long session, long time) {
        lastSession = session;
        lastReply = Math.max(lastReply, time);
    }

    synchronized void markSeen() {
        seen = true;
    }

    synchronized boolean seen() {
        return seen;
    }

    synchronized long high(Period period) {
        return highsByField.getOrDefault(period.field(), High.NONE).counter();
    }

    /** Forgets what no longer matters, and returns the rest. */
    synchronized Map<String, High> highs(long now) {
        highsByField.values().removeIf(high -> high.keepUntil() <= now);
        return Map.copyOf(highsByField);
    }
}
