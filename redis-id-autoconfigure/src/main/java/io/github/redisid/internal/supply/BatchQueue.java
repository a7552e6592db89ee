package io.github.redisid.internal.supply;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Lets callers share round trips. One batch is out at a time, and whatever is added meanwhile joins the next.
 *
 * <p>Whoever finds no batch out takes all that waits and passes it to the sender. Each batch ends with exactly one call of
 * {@link #finish}, which sends the next. So an item is sent only after it was added, once unless it is put back, and never
 * waits while nothing is out. The sender runs outside the lock, on the thread that added or finished, and must not throw.
 */
final class BatchQueue<T> {

    private final int limit;
    private final Consumer<List<T>> sender;
    private List<T> waiting = new ArrayList<>();
    private List<T> out = List.of();

    BatchQueue(int limit, Consumer<List<T>> sender) {
        this.limit = limit;
        this.sender = sender;
    }

    /** Returns false if the queue is full. */
    boolean add(T item) {
        synchronized (this) {
            if (waiting.size() >= limit) {
                return false;
            }
            waiting.add(item);
        }
        sendIfIdle();
        return true;
    }

    /** Ends the batch that is out. The given items go first in the next one. */
    void finish(List<T> putBack) {
        synchronized (this) {
            if (!putBack.isEmpty()) {
                waiting.addAll(0, putBack);
            }
            out = List.of();
        }
        sendIfIdle();
    }

    private void sendIfIdle() {
        List<T> batch;
        synchronized (this) {
            if (!out.isEmpty() || waiting.isEmpty()) {
                return;
            }
            batch = waiting;
            out = batch;
            waiting = new ArrayList<>();
        }
        sender.accept(batch);
    }

    /** The items that are out or waiting. */
    synchronized List<T> unfinished() {
        List<T> items = new ArrayList<>(out);
        items.addAll(waiting);
        return items;
    }
}
