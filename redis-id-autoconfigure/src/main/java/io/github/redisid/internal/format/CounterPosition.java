package io.github.redisid.internal.format;

/** One value of one period's counter. */
public record CounterPosition(Period period, long counter) {}
