package io.github.redisid.internal.store;

import io.github.redisid.internal.client.ScriptRunner;
import io.github.redisid.internal.format.CounterPosition;
import io.github.redisid.internal.format.CounterType;
import io.github.redisid.internal.format.IdFormat;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Runs the script that reserves numbers: one key, one round trip. */
public final class CounterStore {

    private final ScriptRunner redis;
    private final Map<CounterType, RecordScript<CounterRequest, CounterReply>> scripts =
            new EnumMap<>(CounterType.class);

    private CounterStore(ScriptRunner redis, String strategy) {
        this.redis = redis;
        scripts.put(CounterType.COUNT, script("server", "identity", "counter", "count", strategy));
        scripts.put(CounterType.MILLIS, script("server", "identity", "sequence", "counter", "millis", strategy));
    }

    private static RecordScript<CounterRequest, CounterReply> script(String... files) {
        return new RecordScript<>(CounterRequest.class, CounterReply.class, files);
    }

    /** Counters that jump after a loss. */
    public static CounterStore jumping(ScriptRunner redis) {
        return new CounterStore(redis, "jump");
    }

    /** Counters that notice no loss. */
    public static CounterStore plain(ScriptRunner redis) {
        return new CounterStore(redis, "plain");
    }

    /** Raises the counter to {@code least} if it is lower, or sets it there with a {@code restartAt}, and then takes {@code count} numbers, or none. */
    public CompletableFuture<CounterReply> reserve(
            String key,
            IdFormat format,
            CounterPosition least,
            long count,
            long restartAt,
            long now,
            CounterRequest.Lifetime lifetime,
            CounterRequest.History history) {
        CounterType type = format.counterType();
        String field = least.period().field();
        var request = new CounterRequest(
                field,
                field + ":" + type.detail,
                format.digits(),
                count,
                least.counter() / type.unit,
                restartAt,
                now,
                lifetime,
                history);
        return Objects.requireNonNull(scripts.get(type))
                .run(redis, key, request)
                .thenApply(reply -> {
                    Corruption.check(reply.corruption(), key);
                    return reply;
                });
    }

    /**
     * For a counter under {@code jump}. The request's high is in the type's units, and the sequence is the remainder. Returns
     * the last number taken, or 0.
     */
    public CompletableFuture<Long> tryShortcut(
            String key, CounterType type, Shortcut.Request request, long highSequence) {
        return type == CounterType.COUNT
                ? Shortcut.COUNT.run(redis, key, request).thenApply(Shortcut.Reply::last)
                : Shortcut.MILLIS
                        .run(redis, key, new Shortcut.MillisRequest(request, highSequence))
                        .thenApply(reply -> reply.millisecond() * type.unit + reply.sequence());
    }
}
