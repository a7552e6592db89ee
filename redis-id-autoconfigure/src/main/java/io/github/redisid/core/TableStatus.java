package io.github.redisid.core;

/**
 * What this instance knows of a table, without asking Redis. The counts are this instance's, since it started.
 *
 * @param counter the highest known number of today, or the last millisecond in the {@code millis} layout
 * @param usedShare of today's numbers, from 0 to 1; always 0 in the {@code millis} layout
 * @param lateJumps the jumps that came too late to rule out repeats
 * @param withoutInfo whether Redis refused INFO inside the script, which weakens recovery
 */
public record TableStatus(
        String name,
        TableSettings.Layout layout,
        TableSettings.Mode mode,
        long counter,
        double usedShare,
        long issued,
        long timeouts,
        long exhaustions,
        long otherFailures,
        long jumps,
        long lateJumps,
        boolean withoutInfo) {

    /** The share of a day's numbers from which the log and the health contributor warn. */
    public static final double NEARLY_EXHAUSTED = 0.8;
}
