package io.github.redisid.internal.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdExhaustedException;
import io.github.redisid.RedisIdTimeoutException;
import io.github.redisid.internal.format.CounterPosition;
import io.github.redisid.internal.format.IdFormat;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.format.RangePolicy;
import io.github.redisid.internal.format.Reservation;
import io.github.redisid.internal.recovery.Counter;
import io.github.redisid.internal.recovery.JumpCount;
import io.github.redisid.internal.recovery.Recovery;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.supply.NumberSource;
import io.github.redisid.internal.supply.NumberSupply;
import io.github.redisid.internal.supply.Range;
import io.github.redisid.internal.supply.WaitStrategy;
import io.github.redisid.internal.support.Retries;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table: a format that prints its IDs, a supply that hands out its numbers, and a counter that they come from. */
final class Table {

    private static final long QUIET = SECONDS.toNanos(1);

    /** A table whose first call is still on its way must not be retired. */
    private static final long GRACE_MILLIS = Duration.ofMinutes(10).toMillis();

    final TableSettings settings;
    final IdFormat format;
    final Supplier<TableStatus> view = this::status;

    private final Counter counter;
    private final NumberSupply supply;
    private final Usage usage;
    private final Calls calls;
    private final Clock clock;
    private final long createdAt;
    private final AtomicLong timeouts = new AtomicLong();
    private final AtomicLong exhaustions = new AtomicLong();
    private final AtomicLong otherFailures = new AtomicLong();
    private volatile long lastReplyNanos = System.nanoTime() - QUIET;

    Table(TableSettings settings, boolean listed, ZoneId zone, Recovery recovery, Calls calls, Clock clock) {
        this.settings = settings;
        this.calls = calls;
        this.clock = clock;
        this.createdAt = clock.millis();
        this.format = IdFormat.of(settings, zone, clock);
        this.usage = new Usage(settings.name(), format, zone);
        RangePolicy ranges = settings.mode() == TableSettings.Mode.BUFFERED ? format.rangePolicy() : null;
        this.supply = new NumberSupply(
                new Source(), ranges, new WaitStrategy(calls.timer), calls.timeout, clock, calls.timer);
        this.counter = recovery.open(settings.name(), format, listed, this::heard);
    }

    String nextText() {
        Range range = supply.liveRange();
        long number;
        if (range != null && (number = range.next()) != Range.NONE) {
            return format.toText(range.period, number);
        }
        return toText(take(1));
    }

    long nextLong() {
        Range range = supply.liveRange();
        long number;
        if (range != null && (number = range.next()) != Range.NONE) {
            return format.toLong(range.period, number);
        }
        CounterPosition taken = take(1);
        return format.toLong(taken.period(), taken.counter());
    }

    List<String> nextTexts(int count) {
        List<String> ids = new ArrayList<>(count);
        if (count > 0) {
            CounterPosition first = take(count);
            for (int i = 0; i < count; i++) {
                ids.add(format.toText(first.period(), first.counter() + i));
            }
        }
        return ids;
    }

    long[] nextLongs(int count) {
        long[] ids = new long[count];
        if (count > 0) {
            CounterPosition first = take(count);
            for (int i = 0; i < count; i++) {
                ids[i] = format.toLong(first.period(), first.counter() + i);
            }
        }
        return ids;
    }

    CompletableFuture<String> nextTextAsync() {
        Range range = supply.liveRange();
        long number;
        if (range != null && (number = range.next()) != Range.NONE) {
            return CompletableFuture.completedFuture(format.toText(range.period, number));
        }
        return calls.deliver(supply.takeAsync(), this::toText, this::counted);
    }

    void skipPast(String id) {
        CounterPosition least = format.positionAfter(id);
        Retries.await(
                () -> counter.reserve(least, 0, () -> true),
                calls.timeout,
                last -> calls.timedOut(settings.name(), last));
    }

    private String toText(CounterPosition position) {
        return format.toText(position.period(), position.counter());
    }

    private CounterPosition take(int count) {
        try {
            return supply.take(count);
        } catch (RuntimeException e) {
            throw counted(e);
        }
    }

    private RuntimeException counted(RuntimeException failure) {
        (failure instanceof RedisIdTimeoutException
                        ? timeouts
                        : failure instanceof RedisIdExhaustedException ? exhaustions : otherFailures)
                .incrementAndGet();
        return failure;
    }

    private void heard(Reservation reply) {
        lastReplyNanos = System.nanoTime();
        supply.applyFloor(reply);
        usage.note(reply, clock.millis());
    }

    /** Starts to remember a table that another instance uses. */
    void follow() {
        if (!counter.remembers()) {
            counter.reserve(new CounterPosition(format.periodAt(clock.millis()), 0), 0, () -> true);
        }
    }

    /** Keeps the memory and the buffer of a quiet table up to date. Returns whether that took a request. */
    boolean refreshIfQuiet() {
        boolean due = System.nanoTime() - lastReplyNanos >= QUIET && (counter.remembers() || supply.holdsNumbers());
        if (due) {
            counter.refresh();
        }
        return due;
    }

    boolean isUnused() {
        long now = clock.millis();
        return !usage.isRecent(now) && !counter.remembers() && now - createdAt > GRACE_MILLIS;
    }

    void close() {
        supply.clear();
    }

    private TableStatus status() {
        Period period = format.periodAt(clock.millis());
        long highest = usage.highest(period);
        JumpCount jumps = counter.jumps();
        return new TableStatus(
                settings.name(),
                settings.layout(),
                settings.mode(),
                period.name(),
                highest / format.counterType().unit,
                usage.share(highest),
                supply.issued(),
                timeouts.get(),
                exhaustions.get(),
                otherFailures.get(),
                jumps.all(),
                jumps.late(),
                jumps.lastAt() == null ? null : jumps.lastAt().toString(),
                jumps.lastCause());
    }

    /** Takes numbers of the period that is current when the request is sent. */
    private final class Source implements NumberSource {

        @Override
        public CompletableFuture<Reservation> reserve(long count, BooleanSupplier wanted) {
            return counter.reserve(new CounterPosition(format.periodAt(clock.millis()), 0), count, wanted);
        }

        @Override
        public void reserved(long nanos) {
            calls.roundTripListeners.forEach(listener -> listener.accept(nanos));
        }

        @Override
        public long capacity() {
            return format.capacity();
        }

        @Override
        public RedisIdException exhausted(Period period, long left, int count) {
            return usage.exhausted(period, left, count);
        }

        @Override
        public RedisIdException timedOut(@Nullable Throwable lastFailure) {
            return calls.timedOut(settings.name(), lastFailure);
        }
    }
}
