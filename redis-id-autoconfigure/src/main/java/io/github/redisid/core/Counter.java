package io.github.redisid.core;

import io.github.redisid.RedisIdTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** One table's counter in Redis. Sends this instance's facts with every reservation, and learns from every reply. */
final class Counter {

    final Facts facts = new Facts();
    final Claim claim;
    final CounterLog log;

    private final IdLayout layout;
    private final Context context;
    private final byte[] key;
    private volatile long lastReplyNanos =
            System.nanoTime() - Duration.ofDays(1).toNanos();

    Counter(TableSettings table, IdLayout layout, Context context) {
        this.layout = layout;
        this.context = context;
        this.key = context.store().keyOf(table.name());
        this.claim = new Claim(table.name(), layout.shape(), facts, context.store());
        this.log = new CounterLog(table, layout, context);
        context.state().restore(table.name(), facts);
    }

    /** Reserves numbers of the period that is current when the command is sent. A count of 0 is a heartbeat. */
    CompletableFuture<Reservation> reserve(long count) {

        long now = context.clock().millis();
        return send(new Place(layout.periodAt(now), 0), count, now);
    }

    CompletableFuture<Reservation> skipTo(Place place) {
        return claim.acquire()
                .thenCompose(held -> send(place, 0, context.clock().millis()));
    }

    long nanosSinceLastReply() {
        return System.nanoTime() - lastReplyNanos;
    }

    private CompletableFuture<Reservation> send(Place least, long count, long now) {
        Period period = least.period();
        long session = context.store().session(key);
        Facts.Snapshot known = facts.snapshot(period, session);
        return context.store().reserve(key, layout, least, count, known, now).thenApply(reply -> {
            if (reply.status() == Reply.Status.PRUNED && count > 0) {
                throw log.pruned(period);
            }
            if (reply.status() == Reply.Status.PRUNED || reply.status() == Reply.Status.UNKNOWN) {
                return new Reservation(period, true, period.base(), period.base());
            }
            learn(period, known, reply);
            confirmSession(session, reply);
            boolean granted = reply.status() == Reply.Status.RESERVED;
            return new Reservation(period, granted, period.base() + reply.counter(), period.base() + reply.floor());
        });
    }

    private void learn(Period period, Facts.Snapshot known, Reply reply) {
        lastReplyNanos = System.nanoTime();
        Place place = new Place(period, reply.counter());
        facts.learn(period.field(), new High(reply.counter(), reply.run(), reply.time(), layout.keepUntil(place)));
        log.note(place, known, reply);
        if ((known.high() == 0 && reply.counter() > 0) || reply.jump() != null) {
            context.state().saveSoon();
        }
    }

    private void confirmSession(long session, Reply reply) {
        if (!reply.hasReplid()
                && context.settings().recovery()
                && context.store().session(key) != session) {
            // The client may have sent the command again, to a server that could not tell that it is a new one.
            throw new RedisIdTimeoutException("The connection to Redis broke.", null);
        }
        facts.repliedIn(session, reply.time());
    }
}
