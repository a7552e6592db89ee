package io.github.redisid.core;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One table's place in the shared index. The first spelling of a name wins there, so that {@code order} and {@code ORDER}
 * never become two counters, on any instance.
 */
final class Claim {

    private final String name;
    private final String shape;
    private final Facts facts;
    private final RedisStore store;
    private volatile boolean held;
    private volatile boolean lost;

    Claim(String name, String shape, Facts facts, RedisStore store) {
        this.name = name;
        this.shape = shape;
        this.facts = facts;
        this.store = store;
    }

    boolean isHeld() {
        return held;
    }

    /** Whether another spelling of the name is in use. */
    boolean isLost() {
        return lost;
    }

    IndexEntry entry() {
        return new IndexEntry(name, shape, facts.seen());
    }

    CompletableFuture<Void> acquire() {
        return store.claim(List.of(entry())).thenAccept(entries -> {
            IndexEntry standing = entries.get(0)
                    .orElseThrow(() -> new IllegalArgumentException(Text.format(
                            "Table %s cannot be added: the index %s is at its limit of %,d tables. Use fewer names, and"
                                    + " retire old ones as the redis-id manual describes.",
                            name, store.indexKey(), Settings.MAX_TABLES)));
            compareWith(standing);
            if (lost) {
                throw otherSpelling(name, standing.name());
            }
        });
    }

    void compareWith(IndexEntry standing) {
        lost = !standing.name().equals(name);
        if (!lost && standing.used()) {
            facts.markSeen();
        }
        held = !lost && (held || standing.shape().equals(shape));
    }

    static IllegalArgumentException otherSpelling(String name, String inUse) {
        return new IllegalArgumentException(Text.format(
                "Table %s differs only in case from %s, which is in use, and two counters would repeat each other's IDs."
                        + " Write it as %s.",
                name, inUse, inUse));
    }
}
