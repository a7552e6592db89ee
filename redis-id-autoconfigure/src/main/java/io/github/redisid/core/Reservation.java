package io.github.redisid.core;

/**
 * The outcome of asking for a range.
 *
 * @param granted false when fewer numbers were left than were asked for, and none was taken
 * @param last the range's last number
 * @param floor numbers of this period up to this one must no longer be handed out
 */
record Reservation(Period period, boolean granted, long last, long floor) {}
