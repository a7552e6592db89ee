package io.github.redisid.core;

/** One value of one counter. */
record Place(Period period, long counter) {}
