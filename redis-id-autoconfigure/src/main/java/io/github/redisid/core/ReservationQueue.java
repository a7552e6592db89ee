package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Lets one table's callers share round trips. One reservation is in flight at a time; whoever arrives meanwhile joins
 * the next. Its numbers go to the calls in order, and any that the buffer asked for go there.
 *
 * <p>The lock guards the buffer too. Calls are completed and commands are sent outside it.
 */
final class ReservationQueue {

    static final int MAX_WAITING = 250_000;

    private static final long RETRY_MILLIS = 50;

    final Buffer buffer;

    private final Counter counter;
    private final Context context;
    private final Patience patience;
    private final LongAdder issued = new LongAdder();
    private List<Call> waiting = new ArrayList<>();
    private boolean reserving;
    private volatile @Nullable Throwable lastFailure;

    ReservationQueue(TableSettings table, IdLayout layout, Counter counter, Patience patience, Context context) {
        this.counter = counter;
        this.patience = patience;
        this.context = context;
        this.buffer = table.mode() == TableSettings.Mode.BUFFERED
                ? new RangeBuffer(layout, context.clock(), context.timer(), this::reserveIfIdle)
                : Buffer.NONE;
    }

    Call add(int count, boolean blocking) {
        Call call = new Call(count, blocking);
        long first;
        synchronized (this) {
            first = buffer.take(count);
            if (first == Buffer.MISS) {
                if (waiting.size() >= MAX_WAITING) {
                    call.completeExceptionally(new RedisIdException(Text.format(
                            "%,d calls already wait for this table, which is the limit. Keep fewer in flight, or use nextIds.",
                            MAX_WAITING)));
                    return call;
                }
                waiting.add(call);
            }
        }
        if (first != Buffer.MISS) {
            call.complete(first);
        }
        reserveIfIdle();
        return call;
    }

    /** Applies the floor in a reply that came by another way than this queue. */
    synchronized void obey(Reservation reservation) {
        buffer.dropThrough(reservation.period(), reservation.floor());
    }

    synchronized long issued() {
        return issued.sum() + buffer.issued();
    }

    /** Why the latest reservation failed, if it did. */
    @Nullable
    Throwable lastFailure() {
        return lastFailure;
    }

    private void reserveIfIdle() {
        synchronized (this) {
            if (reserving) {
                return;
            }
            reserving = true;
        }
        reserveNext();
    }

    private void reserveNext() {
        List<Call> calls = new ArrayList<>();
        List<Runnable> servedFromBuffer = new ArrayList<>();
        long spare;
        synchronized (this) {
            for (Call call : waiting) {
                if (call.isDone()) {
                    continue;
                }
                long first = buffer.take(call.count);
                if (first == Buffer.MISS) {
                    calls.add(call);
                } else {
                    servedFromBuffer.add(() -> call.complete(first));
                }
            }
            waiting = new ArrayList<>();
            spare = buffer.wanted(calls);
            reserving = !calls.isEmpty() || spare > 0;
        }
        servedFromBuffer.forEach(Runnable::run);
        if (calls.isEmpty() && spare == 0) {
            return;
        }
        if (counter.claim.isHeld()) {
            reserve(calls, spare);
        } else {
            claimAndReserve(calls, spare);
        }
    }

    /** A table's first use, which may wait long for a connection: those who give up meanwhile must cost no numbers. */
    private void claimAndReserve(List<Call> calls, long spare) {
        counter.claim.acquire().whenComplete((held, failure) -> {
            List<Call> stillWaiting =
                    calls.stream().filter(call -> !call.isDone()).toList();
            if (failure != null) {
                retryOrFail(stillWaiting, failure);
            } else if (stillWaiting.isEmpty()) {
                reserveNext();
            } else {
                reserve(stillWaiting, spare);
            }
        });
    }

    private void reserve(List<Call> calls, long spare) {
        long count = total(calls) + spare;
        long sentAt = System.nanoTime();
        // Composed, so that even an exception from the application's clock ends the calls and frees the queue.
        CompletableFuture.completedFuture(count).thenCompose(counter::reserve).whenComplete((reservation, failure) -> {
            if (failure != null) {
                retryOrFail(calls, failure);
            } else if (reservation.granted()) {
                long nanos = System.nanoTime() - sentAt;
                lastFailure = null;
                handOut(reservation, count, calls, spare);
                patience.noteRoundTrip(nanos);
                context.reservationNanos().accept(nanos);
            } else {
                reserveWhatIsLeft(reservation, calls, spare);
            }
        });
    }

    private void handOut(Reservation reservation, long count, List<Call> calls, long spare) {
        synchronized (this) {
            obey(reservation);
            if (!calls.isEmpty()) {
                // What the buffer holds is lower than what these calls get, and IDs must rise.
                buffer.clear();
            }
            buffer.put(reservation, spare);
        }
        issued.add(count - spare);
        long next = reservation.last() - count + 1;
        Handover handover = patience.handover(calls.size(), this::reserveNext);
        for (Call call : calls) {
            if (!call.serve(next, handover)) {
                issued.add(-call.count);
            }
            next += call.count;
        }
        handover.arrive();
    }

    private void reserveWhatIsLeft(Reservation refused, List<Call> calls, long spare) {
        long left = counter.log.numbersLeft(refused);
        List<Call> fitting = new ArrayList<>();
        for (Call call : calls) {
            if (call.count <= left) {
                left -= call.count;
                fitting.add(call);
            } else {
                call.completeExceptionally(counter.log.exhausted(refused.period(), left, call.count));
            }
        }
        if (fitting.isEmpty()) {
            reserveNext();
        } else {
            reserve(fitting, Math.min(spare, left));
        }
    }

    /** Each call has its own deadline, which ends the retries. */
    private void retryOrFail(List<Call> calls, Throwable wrapped) {
        Throwable failure = Failures.unwrap(wrapped);
        lastFailure = failure;
        boolean passing = failure instanceof RedisIdTimeoutException;
        if (passing) {
            synchronized (this) {
                waiting.addAll(0, calls);
            }
        } else {
            calls.forEach(call -> call.completeExceptionally(failure));
        }
        // Always through the timer: a failure can come at once, and the stack would grow with each.
        context.timer().schedule(this::reserveNext, passing ? RETRY_MILLIS : 0, MILLISECONDS);
    }

    private static long total(List<Call> calls) {
        long total = 0;
        for (Call call : calls) {
            total += call.count;
        }
        return total;
    }
}
