package io.github.redisid.internal.client;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open Lettuce connection to one primary. Nothing here blocks. */
final class LettuceConnection {

    private final StatefulConnection<?, ?> owned;
    private final StatefulConnection<?, ?> toPrimary;
    private final RedisScriptingAsyncCommands<byte[], byte[]> redis;

    /** On a Cluster, {@code owned} follows redirections, and {@code toPrimary} is its connection to one node. */
    LettuceConnection(
            StatefulConnection<?, ?> owned,
            StatefulConnection<?, ?> toPrimary,
            RedisScriptingAsyncCommands<byte[], byte[]> redis) {
        this.owned = owned;
        this.toPrimary = toPrimary;
        this.redis = redis;
    }

    void run(ScriptCall call) {
        byte[][] keys = {call.key};
        call.attempt(() -> redis.<List<Object>>evalsha(call.script.sha(), ScriptOutputType.MULTI, keys, call.arguments)
                .whenComplete((reply, failure) -> {
                    if (failure == null || RedisError.of(failure) != RedisError.NO_SCRIPT) {
                        finish(call, reply, failure);
                        return;
                    }
                    call.attempt(() -> redis.<List<Object>>eval(
                                    call.script.text(), ScriptOutputType.MULTI, keys, call.arguments)
                            .whenComplete((second, failed) -> finish(call, second, failed)));
                }));
    }

    private static void finish(ScriptCall call, @Nullable List<Object> reply, @Nullable Throwable failure) {
        if (failure == null) {
            call.complete(reply);
        } else {
            call.completeExceptionally(failure);
        }
    }

    void onBreak(Runnable action) {
        toPrimary.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
                action.run();
            }
        });
        if (!toPrimary.isOpen()) {
            action.run();
        }
    }

    void close() {
        close(owned);
    }

    /** The client closes its connections when it shuts down, and warns of one that is closed twice. */
    static void close(StatefulConnection<?, ?> connection) {
        if (!(connection instanceof RedisChannelHandler<?, ?> handler && handler.isClosed())) {
            connection.closeAsync();
        }
    }
}
