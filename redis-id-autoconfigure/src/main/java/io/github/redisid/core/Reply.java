package io.github.redisid.core;

import org.jspecify.annotations.Nullable;

/**
 * The answer of the script that reserves numbers.
 *
 * @param counter where the counter now stands
 * @param floor numbers up to this one must no longer be handed out
 * @param run names the unbroken stretch of counting that the counter is in
 * @param time Redis's, in epoch milliseconds
 * @param hasReplid whether the script could read INFO
 */
record Reply(
        Status status,
        long counter,
        long floor,
        long run,
        long time,
        boolean hasReplid,
        @Nullable Jump jump) {

    enum Status {
        RESERVED,
        TOO_FEW_LEFT,
        /** Neither Redis nor the caller knows the table, and nothing was asked for. */
        UNKNOWN,
        PRUNED,
        CORRUPT
    }
}
