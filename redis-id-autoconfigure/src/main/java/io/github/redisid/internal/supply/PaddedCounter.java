package io.github.redisid.internal.supply;

import java.util.concurrent.atomic.AtomicLong;

/** Keeps a subclass's fields off the counter's cache line, where reading them would cost each caller a second transfer between cores. */
@SuppressWarnings({"serial", "unused", "MultiVariableDeclaration"})
abstract class PaddedCounter extends AtomicLong {

    private int gap;
    private long a, b, c, d, e, f, g;

    PaddedCounter(long value) {
        super(value);
    }
}
