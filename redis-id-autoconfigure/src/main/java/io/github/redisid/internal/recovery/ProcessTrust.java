package io.github.redisid.internal.recovery;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashMap;
import java.util.Map;

/**
 * Decides whether the Lua interpreter's address identifies a server that refuses INFO. A server with an interpreter for
 * each thread or session looks new again and again, and gives itself away when an address comes back within seconds.
 */
public final class ProcessTrust {

    private static final long RECENT = SECONDS.toNanos(5);

    private final Map<String, Seen> recent = new HashMap<>();
    private volatile boolean trusted = true;

    private record Seen(long first, long last) {}

    public boolean isTrusted() {
        return trusted;
    }

    /**
     * Notes the process that answered, and whether it found the index stamped by another. Replies overtake each other, so only
     * what was known before the request left counts against it.
     */
    public synchronized void note(String process, boolean foundOther, long sentAt, long answeredAt) {
        recent.values().removeIf(seen -> answeredAt - seen.last > RECENT);
        Seen before = recent.get(process);
        recent.put(process, new Seen(before == null ? answeredAt : before.first, answeredAt));
        if (foundOther && before != null && before.first - sentAt < 0) {
            trusted = false;
        }
    }
}
