package io.github.redisid.internal.supply;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Sends the next reservation once the last one is handed out, and exactly once. It may first wait for the
 * threads to pick up their numbers: those that come straight back then share the next round trip, not the one after.
 */
final class NextReservationGate {

    private static final int OPENED = Integer.MIN_VALUE / 2;

    /** Starts with one for the thread that hands out. */
    private final AtomicInteger expected = new AtomicInteger(1);

    private final boolean waits;
    private final Runnable sendNext;

    NextReservationGate(boolean waits, Runnable sendNext) {
        this.waits = waits;
        this.sendNext = sendNext;
    }

    /** Returns whether it will wait for one more thread to {@link #arrive}. */
    boolean expect() {
        if (waits) {
            expected.incrementAndGet();
        }
        return waits;
    }

    void arrive() {
        if (expected.decrementAndGet() == 0) {
            sendNext.run();
        }
    }

    void openNow() {
        if (expected.getAndSet(OPENED) > 0) {
            sendNext.run();
        }
    }
}
