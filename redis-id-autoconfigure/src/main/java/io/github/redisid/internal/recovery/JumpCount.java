package io.github.redisid.internal.recovery;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The jumps that this instance has made for one table.
 *
 * @param late those that came too late to rule out repeats
 */
public record JumpCount(
        long all,
        long late,
        @Nullable Instant lastAt,
        @Nullable String lastCause) {

    public static final JumpCount NONE = new JumpCount(0, 0, null, null);
}
