package io.github.redisid.core;

import java.time.Clock;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.LongConsumer;

/**
 * What all tables share.
 *
 * @param timer runs short tasks that never block
 * @param reservationNanos is told how long each reservation took
 */
record Context(
        Settings settings,
        Clock clock,
        RedisStore store,
        StateKeeper state,
        ScheduledExecutorService timer,
        Callbacks callbacks,
        LongConsumer reservationNanos) {}
