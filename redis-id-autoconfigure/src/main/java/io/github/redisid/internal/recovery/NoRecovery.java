package io.github.redisid.internal.recovery;

import io.github.redisid.internal.client.ScriptRunner;
import io.github.redisid.internal.format.CounterPosition;
import io.github.redisid.internal.format.IdFormat;
import io.github.redisid.internal.format.Reservation;
import io.github.redisid.internal.store.CounterRequest;
import io.github.redisid.internal.store.CounterStore;
import io.github.redisid.internal.store.Keys;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Plain {@code HINCRBY}: after a loss, numbers repeat. */
public final class NoRecovery implements Recovery {

    private final CounterStore store;
    private final SharedIndex index;
    private final Clock clock;

    public NoRecovery(ScriptRunner redis, Keys keys, Clock clock) {
        this.store = CounterStore.plain(redis);
        this.index = new SharedIndex(redis, keys, clock, Duration.ZERO);
        this.clock = clock;
    }

    @Override
    public Counter open(String table, IdFormat format, boolean listed, Consumer<Reservation> listener) {
        NameRegistration name = new NameRegistration(table, format, listed, index);
        return new Counter() {
            @Override
            public CompletableFuture<Reservation> reserve(CounterPosition least, long count, BooleanSupplier wanted) {
                return name.isCurrent(least.period())
                        ? send(least, count)
                        : name.register(least.period(), false, wanted).thenCompose(done -> send(least, count));
            }

            @Override
            public CompletableFuture<?> refresh() {
                return send(new CounterPosition(format.periodAt(clock.millis()), 0), 0);
            }

            private CompletableFuture<Reservation> send(CounterPosition least, long count) {
                return store.reserve(name.key(), format, least, count, clock.millis(), CounterRequest.History.NONE)
                        .thenApply(
                                reply -> Replies.toReservation(table, format, least.period(), count, reply, listener));
            }
        };
    }

    @Override
    public CompletableFuture<Boolean> rehearse(IdFormat format) {
        return Replies.rehearse(index, store, format, clock);
    }

    @Override
    public List<String> weaknesses() {
        return List.of("redis-id.recovery.enabled is false");
    }
}
