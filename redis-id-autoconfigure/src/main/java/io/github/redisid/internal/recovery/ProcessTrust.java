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

    private final Map<String, Long> lastSeen = new HashMap<>();
    private volatile boolean trusted = true;

    public boolean isTrusted() {
        return trusted;
    }

    /** Notes the process that answered, and whether it found the index stamped by another. */
    public synchronized void note(String process, boolean foundOther, long nanoTime) {
        lastSeen.values().removeIf(seen -> nanoTime - seen > RECENT);
        if (lastSeen.put(process, nanoTime) != null && foundOther) {
            trusted = false;
        }
    }
}
