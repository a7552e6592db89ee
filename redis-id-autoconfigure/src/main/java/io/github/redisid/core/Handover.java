package io.github.redisid.core;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Sends the next reservation once the last one is handed out, and exactly once. If it is patient, it first waits for the
 * threads to pick up their numbers: those that come straight back then share the next round trip, not the one after.
 */
final class Handover {

    private static final int CUT_SHORT = Integer.MIN_VALUE / 2;

    /** Starts with one for the thread that hands out. */
    private final AtomicInteger expected = new AtomicInteger(1);

    private final boolean patient;
    private final Runnable sendNext;

    Handover(boolean patient, Runnable sendNext) {
        this.patient = patient;
        this.sendNext = sendNext;
    }

    /** Returns whether it will wait for one more thread to {@link #arrive}. */
    boolean expect() {
        if (patient) {
            expected.incrementAndGet();
        }
        return patient;
    }

    void arrive() {
        if (expected.decrementAndGet() == 0) {
            sendNext.run();
        }
    }

    void cutShort() {
        if (expected.getAndSet(CUT_SHORT) > 0) {
            sendNext.run();
        }
    }
}
