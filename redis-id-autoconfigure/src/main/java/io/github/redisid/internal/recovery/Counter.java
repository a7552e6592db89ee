package io.github.redisid.internal.recovery;

import io.github.redisid.internal.format.CounterPosition;
import io.github.redisid.internal.format.Reservation;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** One table's counter, in whichever period is asked for. No method blocks. */
public interface Counter {

    /**
     * Raises the counter to {@code least} if it is lower, and then takes {@code count} numbers, or none.
     *
     * @param wanted turns false when nobody waits any more
     */
    CompletableFuture<Reservation> reserve(CounterPosition least, long count, BooleanSupplier wanted);

    /** Whether the strategy has anything to remember, which it keeps up to date in {@link #refresh}. */
    default boolean remembers() {
        return false;
    }

    /** Looks at the counter of the current period, and takes nothing. */
    CompletableFuture<?> refresh();

    default JumpCount jumps() {
        return JumpCount.NONE;
    }
}
