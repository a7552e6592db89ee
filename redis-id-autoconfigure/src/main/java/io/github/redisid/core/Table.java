package io.github.redisid.core;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdExhaustedException;
import io.github.redisid.RedisIdTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** One table's IDs: from the buffer if it has any, else by waiting in the queue. */
final class Table {

    final TableSettings settings;
    final IdLayout layout;
    final IdText text;
    final Counter counter;

    private final Context context;
    private final Patience patience;
    private final ReservationQueue queue;
    private final Buffer buffer;
    private final AtomicLong timeouts = new AtomicLong();
    private final AtomicLong exhaustions = new AtomicLong();
    private final AtomicLong otherFailures = new AtomicLong();

    Table(TableSettings settings, Context context) {
        this.settings = settings;
        this.context = context;
        this.patience = new Patience(context.timer());
        this.layout = IdLayout.of(settings, context.settings().zone());
        this.text = new IdText(settings, layout);
        this.counter = new Counter(settings, layout, context);
        this.queue = new ReservationQueue(settings, layout, counter, patience, context);
        this.buffer = queue.buffer;
    }

    long nextId() {
        long number = buffer.next();
        return layout.toId(number != Buffer.MISS ? number : take(1));
    }

    long[] nextIds(int count) {
        long first = count == 0 ? 0 : take(count);
        long[] ids = new long[count];
        for (int i = 0; i < count; i++) {
            ids[i] = layout.toId(first + i);
        }
        return ids;
    }

    CompletableFuture<String> nextIdAsync() {
        long number = buffer.next();
        if (number != Buffer.MISS) {
            return CompletableFuture.completedFuture(text.write(layout.toId(number)));
        }
        return context.callbacks()
                .deliver(queue.add(1, false), first -> text.write(layout.toId(first)), this::timedOut, this::counted);
    }

    void skipPast(String id) {
        queue.obey(await(counter.skipTo(layout.placePast(text.read(id)))));
        context.state().saveSoon();
    }

    CompletableFuture<Void> heartbeat() {
        return counter.reserve(0).thenAccept(queue::obey);
    }

    TableStatus status() {
        long high = counter.facts.high(layout.periodAt(context.clock().millis()));
        return new TableStatus(
                settings.name(),
                settings.layout(),
                settings.mode(),
                high / layout.unit(),
                layout.usedShare(high),
                queue.issued(),
                timeouts.get(),
                exhaustions.get(),
                otherFailures.get(),
                counter.log.jumps(),
                counter.log.lateJumps(),
                counter.log.withoutInfo());
    }

    private long take(int count) {
        Call call = queue.add(count, true);
        long first = await(call);
        call.pickedUp();
        return first;
    }

    private <T> T await(CompletableFuture<T> result) {
        try {
            return patience.await(result, context.settings().timeout());
        } catch (ExecutionException e) {
            throw counted(e);
        } catch (TimeoutException e) {
            return abandon(result, timedOut());
        } catch (InterruptedException e) {
            return abandon(result, Failures.interrupted(e));
        }
    }

    /** Numbers that arrive at the last moment are used all the same, so that they leave no gap. */
    private <T> T abandon(CompletableFuture<T> result, RedisIdException reason) {
        result.completeExceptionally(reason);
        try {
            return result.join();
        } catch (CompletionException e) {
            throw counted(e);
        }
    }

    private RedisIdTimeoutException timedOut() {
        Throwable last = queue.lastFailure();
        return new RedisIdTimeoutException(
                Text.format(
                        "Table %s got no answer from Redis within %,d ms (redis-id.timeout). Calling again is safe.%s",
                        settings.name(),
                        context.settings().timeout().toMillis(),
                        last == null ? "" : " Last attempt: " + last.getMessage()),
                last);
    }

    private RuntimeException counted(Throwable shared) {
        RuntimeException failure = Failures.forThisCaller(shared);
        if (failure instanceof RedisIdTimeoutException) {
            timeouts.incrementAndGet();
        } else if (failure instanceof RedisIdExhaustedException) {
            exhaustions.incrementAndGet();
        } else {
            otherFailures.incrementAndGet();
        }
        return failure;
    }
}
