package io.github.redisid.core;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisClusterNode;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.Cursor;
import org.springframework.data.redis.core.ScanOptions;

/** One SCAN over every primary. It blocks, on a connection of the application's factory. */
final class KeyScan {

    private static final int KEYS_PER_STEP = 1000;

    private final AtomicLong keysFound = new AtomicLong();
    private volatile @Nullable Cursor<byte[]> cursor;

    void forEachKey(RedisConnectionFactory factory, String pattern, Consumer<byte[]> action) {
        ScanOptions options =
                ScanOptions.scanOptions().match(pattern).count(KEYS_PER_STEP).build();
        try (RedisConnection connection = factory.getConnection()) {
            if (connection instanceof RedisClusterConnection cluster) {
                for (RedisClusterNode node : cluster.clusterGetNodes()) {
                    if (node.isMaster() && !node.getSlotRange().getSlots().isEmpty()) {
                        drain(cluster.scan(node, options), action);
                    }
                }
            } else {
                drain(connection.keyCommands().scan(options), action);
            }
        }
    }

    private void drain(Cursor<byte[]> keys, Consumer<byte[]> action) {
        try (keys) {
            cursor = keys;
            keys.forEachRemaining(key -> {
                keysFound.incrementAndGet();
                action.accept(key);
            });
        }
    }

    /** Changes with every answer from Redis, also where a step finds no key. For any thread. */
    String progress() {
        Cursor<byte[]> current = cursor;
        return current == null ? "" : keysFound + " " + current.getId();
    }
}
