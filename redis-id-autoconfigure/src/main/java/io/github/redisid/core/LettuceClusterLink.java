package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Lettuce's asynchronous commands to a Cluster. Each primary has its own session, so trouble on one node leaves the
 * tables on the others alone.
 */
final class LettuceClusterLink implements Link {

    private static final long NO_NODE = 1;
    private static final long PAUSE_BETWEEN_REFRESHES = MILLISECONDS.toNanos(500);

    private final LettuceConnectionFactory factory;
    private final LettuceConnector<StatefulRedisClusterConnection<byte[], byte[]>> connector =
            new LettuceConnector<>(() -> client().connect(ByteArrayCodec.INSTANCE));
    private final Map<String, Node> nodesById = new ConcurrentHashMap<>();
    private final AtomicLong lastSession = new AtomicLong(NO_NODE);
    private final AtomicLong lastRefresh = new AtomicLong(System.nanoTime() - PAUSE_BETWEEN_REFRESHES);

    LettuceClusterLink(LettuceConnectionFactory factory) {
        this.factory = factory;
    }

    @Override
    public void send(Command command) {
        Lettuce.whenOpen(connector.get(), command, cluster -> {
            RedisClusterNode primary = primaryOf(command.key);
            if (primary == null) {
                throw new RedisConnectionException("No primary serves the key's slot");
            }
            RedisURI address = primary.getUri();
            Lettuce.whenOpen(cluster.getConnectionAsync(address.getHost(), address.getPort()), command, connection -> {
                // Lettuce would queue commands for such a node without limit.
                if (!node(primary).answersOn(connection)) {
                    throw new RedisConnectionException(
                            address.getHost() + ":" + address.getPort() + " does not answer");
                }
                Lettuce.run(command, cluster.async());
            });
        });
    }

    @Override
    public long session(byte[] key) {
        RedisClusterNode primary = primaryOf(key);
        return primary == null ? NO_NODE : node(primary).session;
    }

    @Override
    public void distrust(byte[] key, long session) {
        RedisClusterNode primary = primaryOf(key);
        if (primary != null) {
            node(primary).distrust(session);
        }
        // Without this a failover stays unknown to a client that is not set to refresh its topology.
        long last = lastRefresh.get();
        long now = System.nanoTime();
        if (connector.ifConnected() != null
                && now - last >= PAUSE_BETWEEN_REFRESHES
                && lastRefresh.compareAndSet(last, now)) {
            if (factory.isRunning()) {
                client().refreshPartitionsAsync();
            }
        }
    }

    @Override
    public void disconnect() {
        connector.close();
        nodesById.clear();
    }

    private RedisClusterClient client() {
        return (RedisClusterClient) factory.getRequiredNativeClient();
    }

    private @Nullable RedisClusterNode primaryOf(byte[] key) {
        var cluster = connector.ifConnected();
        return cluster == null ? null : cluster.getPartitions().getMasterBySlot(SlotHash.getSlot(key));
    }

    private Node node(RedisClusterNode primary) {
        return nodesById.computeIfAbsent(primary.getNodeId(), id -> new Node());
    }

    private final class Node {
        private volatile long session = lastSession.incrementAndGet();
        private @Nullable StatefulRedisConnection<byte[], byte[]> watched;
        private Future<?> ping = CompletableFuture.completedFuture(null);

        synchronized boolean answersOn(StatefulRedisConnection<byte[], byte[]> connection) {
            if (connection != watched) {
                watched = connection;
                Lettuce.onBreak(connection, () -> session = lastSession.incrementAndGet());
            }
            return connection.isOpen() && ping.isDone();
        }

        synchronized void distrust(long distrusted) {
            if (session == distrusted) {
                session = lastSession.incrementAndGet();
                if (watched != null && answersOn(watched)) {
                    ping = watched.async().ping();
                }
            }
        }
    }
}
