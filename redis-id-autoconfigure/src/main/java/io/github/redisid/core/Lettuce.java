package io.github.redisid.core;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** What the two Lettuce links share. Nothing here blocks. */
final class Lettuce {

    private Lettuce() {}

    /** With a fixed list of primary and replicas only the factory knows where to connect, and it has no getter. */
    static boolean clientKnowsAddress(LettuceConnectionFactory factory) {
        Object configuration = new DirectFieldAccessor(factory).getPropertyValue("configuration");
        return !(configuration instanceof RedisStaticMasterReplicaConfiguration);
    }

    static void run(Command command, RedisScriptingAsyncCommands<byte[], byte[]> redis) {
        byte[][] keys = {command.key};
        redis.<List<Object>>evalsha(command.script.sha(), ScriptOutputType.MULTI, keys, command.arguments)
                .whenComplete((reply, failure) -> {
                    if (failure == null || RedisError.of(failure) != RedisError.NO_SCRIPT) {
                        command.finish(reply, failure);
                        return;
                    }
                    command.attempt(() -> redis.<List<Object>>eval(
                                    command.script.text(), ScriptOutputType.MULTI, keys, command.arguments)
                            .whenComplete(command::finish));
                });
    }

    static <T> void whenOpen(CompletableFuture<T> connection, Command command, Consumer<T> use) {
        connection.whenComplete((open, failure) -> {
            if (failure == null) {
                command.attempt(() -> use.accept(open));
            } else {
                command.completeExceptionally(failure);
            }
        });
    }

    /** The client closes its connections when it shuts down, and warns of one that is closed twice. */
    static void close(StatefulConnection<?, ?> connection) {
        if (!(connection instanceof RedisChannelHandler<?, ?> handler && handler.isClosed())) {
            connection.closeAsync();
        }
    }

    /** Runs the action when the connection breaks, but not when it is closed on purpose. */
    static void onBreak(StatefulConnection<?, ?> connection, Runnable action) {
        connection.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
                if (!handler.isClosed()) {
                    action.run();
                }
            }
        });
    }
}
