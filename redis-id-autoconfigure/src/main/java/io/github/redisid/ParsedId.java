package io.github.redisid;

import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an ID.
 *
 * @param day its day, in {@code redis-id.zone}
 * @param instant its millisecond in the {@code millis} layout; null in the {@code daily} layout
 * @param counter its number within the day, or its sequence in the {@code millis} layout
 */
public record ParsedId(LocalDate day, @Nullable Instant instant, long counter) {}
