package io.github.redisid.internal.supply;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.internal.format.CounterPosition;
import io.github.redisid.internal.format.Reservation;
import io.github.redisid.internal.support.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns each batch of calls into one reservation, and hands its numbers to the calls in order and the rest to the buffer. */
final class Reserver {

    static final int MAX_WAITING = 250_000;

    private static final long RETRY_MILLIS = 50;
    private static final long REFILL_RETRY_MILLIS = 500;

    final BatchQueue<Call> queue = new BatchQueue<>(MAX_WAITING, this::send);
    final Buffer buffer;

    private final NumberSource source;
    private final WaitStrategy waits;
    private final ScheduledExecutorService timer;
    private final LongAdder issued = new LongAdder();
    private volatile @Nullable Throwable lastFailure;

    Reserver(
            NumberSource source,
            Function<Runnable, Buffer> bufferWithRefill,
            WaitStrategy waits,
            ScheduledExecutorService timer) {
        this.source = source;
        this.waits = waits;
        this.timer = timer;
        this.buffer = bufferWithRefill.apply(this::refill);
    }

    long issued() {
        return issued.sum() + buffer.issued();
    }

    /** Why the latest reservation failed, if it did. */
    @Nullable
    Throwable lastFailure() {
        return lastFailure;
    }

    private void refill() {
        queue.add(Call.REFILL);
    }

    private void send(List<Call> batch) {
        List<Call> calls = new ArrayList<>(batch.size());
        long spare;
        try {
            int singles = 0;
            for (Call call : batch) {
                if (call.count > 0 && !call.isDone() && !serveFromBuffer(call)) {
                    calls.add(call);
                    singles += call.count == 1 ? 1 : 0;
                }
            }
            spare = !calls.isEmpty() || buffer.needsRefill() ? buffer.wanted(singles) : 0;
        } catch (RuntimeException e) {
            // From the application's clock.
            retryOrFail(batch.stream().filter(call -> call.count > 0).toList(), e);
            return;
        }
        reserve(calls, spare);
    }

    private boolean serveFromBuffer(Call call) {
        CounterPosition first = buffer.take(call.count);
        if (first != null) {
            call.complete(first);
        }
        return first != null;
    }

    private void reserve(List<Call> calls, long spare) {
        long count = total(calls) + spare;
        if (count == 0) {
            sendNext();
            return;
        }
        long sentAt = System.nanoTime();
        Failures.attempt(() -> source.reserve(count, () -> calls.stream().noneMatch(Call::isDone)))
                .whenComplete((reservation, failure) -> {
                    if (failure != null) {
                        retryOrFail(calls, Failures.unwrap(failure));
                    } else if (reservation.granted()) {
                        long nanos = System.nanoTime() - sentAt;
                        handOut(reservation, count, calls, spare);
                        waits.noteRoundTrip(nanos);
                        source.reserved(nanos);
                    } else {
                        reserveWhatIsLeft(reservation, calls, spare);
                    }
                });
    }

    private void handOut(Reservation reservation, long count, List<Call> calls, long spare) {
        lastFailure = null;
        if (!calls.isEmpty()) {
            // What the buffer holds is lower than what these calls get, and IDs must rise.
            buffer.clear();
        }
        buffer.put(reservation, spare);
        issued.add(count - spare);
        long next = reservation.last() - count + 1;
        NextReservationGate gate = waits.gate(calls.size(), this::sendNext);
        for (Call call : calls) {
            if (!call.serve(new CounterPosition(reservation.period(), next), gate)) {
                issued.add(-call.count);
            }
            next += call.count;
        }
        gate.arrive();
    }

    private void reserveWhatIsLeft(Reservation refused, List<Call> calls, long spare) {
        long left = Math.max(0, source.capacity() - refused.last());
        List<Call> fitting = new ArrayList<>();
        for (Call call : calls) {
            if (call.count <= left) {
                left -= call.count;
                fitting.add(call);
            } else {
                call.completeExceptionally(source.exhausted(refused.period(), left, call.count));
            }
        }
        reserve(fitting, fitting.isEmpty() ? 0 : Math.min(spare, left));
    }

    /** Each call has its own deadline, which ends its retries. */
    private void retryOrFail(List<Call> calls, Throwable failure) {
        lastFailure = failure;
        // Always through the timer: a failure can come at once, and the stack would grow with each.
        if (Failures.isRetryable(failure)) {
            timer.schedule(() -> queue.finish(calls), RETRY_MILLIS, MILLISECONDS);
        } else {
            calls.forEach(call -> call.completeExceptionally(failure));
            timer.execute(this::sendNext);
        }
        if (calls.isEmpty()) {
            timer.schedule(this::refill, REFILL_RETRY_MILLIS, MILLISECONDS);
        }
    }

    private void sendNext() {
        queue.finish(List.of());
    }

    private static long total(List<Call> calls) {
        long total = 0;
        for (Call call : calls) {
            total += call.count;
        }
        return total;
    }
}
