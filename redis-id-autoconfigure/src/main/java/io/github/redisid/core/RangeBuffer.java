package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Clock;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Buffered mode: the range in use and at most one more, sized to the recent rate.
 *
 * <p>Reading the clock costs several times as much as drawing a number. So on a very busy table that runs on the system
 * clock, far from the range's end, a timer vouches for the time a second at a stretch. Every other call reads the clock.
 */
final class RangeBuffer implements Buffer {

    /** A range is at most this many times the demand since the last one, so that a short burst reserves little. */
    private static final int GROWTH = 4;

    private static final long VERY_BUSY_PER_MILLISECOND = 100;
    private static final long VOUCH_MILLIS = 1000;

    private final IdLayout layout;
    private final Clock clock;
    private final boolean onSystemClock;
    private final ScheduledExecutorService timer;
    private final Runnable refill;

    private volatile Range current = Range.empty();
    private @Nullable Range ahead;
    private boolean refillAsked = true;
    private long issuedByOldRanges;
    private Place floor = new Place(MillisLayout.ALL_TIME, 0);

    private long sizedAt;
    private long issuedWhenSized;
    private boolean veryBusy;

    RangeBuffer(IdLayout layout, Clock clock, ScheduledExecutorService timer, Runnable refill) {
        this.layout = layout;
        this.clock = clock;
        this.onSystemClock = Clock.systemUTC().getClass() == clock.getClass();
        this.timer = timer;
        this.refill = refill;
    }

    @Override
    public long next() {
        Range range = current;
        if (!range.vouchedFor && !range.isLiveAt(clock.millis())) {
            return MISS;
        }
        long number = range.getAndIncrement();
        if (number >= range.end) {
            return MISS;
        }
        if (number == range.refillAt) {
            refill.run();
        }
        return number;
    }

    @Override
    public long take(int count) {
        long now = clock.millis();
        long first = current.isLiveAt(now) ? current.take(count) : MISS;
        Range next = ahead;
        if (first != MISS || next == null || !next.isLiveAt(now) || next.end - next.first < count) {
            return first;
        }
        ahead = null;
        first = next.take(count);
        vouchFor(next, now);
        replaceCurrent(next);
        refillAsked = false;
        return first;
    }

    private void vouchFor(Range range, long now) {
        long millis = Math.min(VOUCH_MILLIS, range.endsAt - layout.rangeEndGuard() - now);
        if (onSystemClock && veryBusy && millis > 0) {
            range.vouchedFor = true;
            timer.schedule(() -> range.vouchedFor = false, millis, MILLISECONDS);
        }
    }

    @Override
    public long wanted(List<Call> calls) {
        if (calls.isEmpty() && (refillAsked || current.get() <= current.refillAt)) {
            return 0;
        }
        refillAsked = true;
        // Batches that miss the buffer do not count: they get reservations of their exact size.
        long demand = issued()
                - issuedWhenSized
                + calls.stream().filter(call -> call.count == 1).count();
        long now = clock.millis();
        long elapsed = Math.max(1, now - sizedAt);
        sizedAt = now;
        issuedWhenSized = issued();
        veryBusy = demand >= VERY_BUSY_PER_MILLISECOND * elapsed;
        return layout.rangeSize(Math.min(GROWTH * demand, demand * layout.rangeSpan() / elapsed));
    }

    @Override
    public void put(Reservation reservation, long size) {
        Period period = reservation.period();
        Range range = new Range(period, reservation.last() - size + 1, size, layout.rangeEnd(period, sizedAt));
        if (size > 0 && !isBelowFloor(range)) {
            ahead = range;
        }
    }

    @Override
    public void dropThrough(Period period, long number) {
        // Kept, because a range reserved before the floor rose may still be on its way.
        if (!period.equals(floor.period()) || number - period.base() > floor.counter()) {
            floor = new Place(period, number - period.base());
        }
        if (ahead != null && isBelowFloor(ahead)) {
            ahead = null;
        }
        if (isBelowFloor(current)) {
            replaceCurrent(Range.empty());
        }
    }

    private boolean isBelowFloor(Range range) {
        return range.period.equals(floor.period()) && range.get() - range.period.base() <= floor.counter();
    }

    @Override
    public void clear() {
        ahead = null;
        replaceCurrent(Range.empty());
    }

    private void replaceCurrent(Range range) {
        issuedByOldRanges += current.close();
        current = range;
    }

    @Override
    public long issued() {
        return issuedByOldRanges + current.used();
    }
}
