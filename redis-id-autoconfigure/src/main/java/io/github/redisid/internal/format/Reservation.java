package io.github.redisid.internal.format;

/**
 * Where a counter stands after a request for numbers.
 *
 * @param granted false when fewer numbers were left than were asked for, and none was taken
 * @param last the counter's value, which is the last number if any were taken
 * @param floor numbers of this period up to this one must no longer be handed out
 * @param generation rises when the counter is started again by hand; numbers of an earlier one must no longer be handed out
 */
public record Reservation(Period period, boolean granted, long last, long floor, long generation) {}
