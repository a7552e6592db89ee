package io.github.redisid.internal.client;

import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.env.PropertyResolver;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Where the application's Redis is, as it was configured.
 *
 * @param name picks the state file; two servers under one name cost a needless jump and nothing worse
 * @param port of the server, or the lowest of its nodes; 0 for a Unix socket
 * @param local whether it is on a developer's own machine, where an empty Redis is usual
 */
public record RedisAddress(String name, int port, boolean local) {

    private static final Set<String> LOCAL_HOSTS = Set.of("localhost", "127.0.0.1", "::1", "[::1]");

    public static RedisAddress of(RedisConnectionFactory factory, PropertyResolver settings) {
        if (factory instanceof LettuceConnectionFactory lettuce) {
            RedisSocketConfiguration socket = lettuce.getSocketConfiguration();
            if (socket != null) {
                return new RedisAddress(socket.getSocket() + "/" + lettuce.getDatabase(), 0, true);
            }
            RedisNode server = new RedisNode(lettuce.getHostName(), lettuce.getPort());
            RedisAddress address = of(
                    lettuce.getClusterConfiguration(),
                    lettuce.getSentinelConfiguration(),
                    server,
                    lettuce.getDatabase());
            return mayBeFixedList(lettuce) ? address.remote() : address;
        }
        if (factory instanceof JedisConnectionFactory jedis) {
            RedisNode server = new RedisNode(jedis.getHostName(), jedis.getPort());
            return of(jedis.getClusterConfiguration(), jedis.getSentinelConfiguration(), server, jedis.getDatabase());
        }
        // This factory hides its address and may have settings of its own, so only a host that is written out counts.
        String host = settings.getProperty("spring.data.redis.host");
        int port = settings.getProperty("spring.data.redis.port", int.class, 6379);
        int database = settings.getProperty("spring.data.redis.database", int.class, 0);
        RedisAddress address = of(null, null, new RedisNode(host == null ? "localhost" : host, port), database);
        return host == null ? address.remote() : address;
    }

    private static RedisAddress of(
            @Nullable RedisClusterConfiguration cluster,
            @Nullable RedisSentinelConfiguration sentinel,
            RedisNode server,
            int database) {
        if (cluster != null) {
            return of(sorted(cluster.getClusterNodes()), cluster.getClusterNodes());
        }
        if (sentinel != null) {
            String primary = Objects.requireNonNull(sentinel.getMaster()).getName();
            return of(primary + "@" + sorted(sentinel.getSentinels()) + "/" + database, sentinel.getSentinels());
        }
        return of(server.getHost() + ":" + server.getPort() + "/" + database, Set.of(server));
    }

    private static RedisAddress of(String name, Set<RedisNode> nodes) {
        return new RedisAddress(
                name,
                nodes.stream()
                        .map(RedisNode::getPort)
                        .filter(Objects::nonNull)
                        .min(Integer::compare)
                        .orElse(0),
                nodes.stream()
                        .allMatch(node -> LOCAL_HOSTS.contains(
                                String.valueOf(node.getHost()).toLowerCase(Locale.ROOT))));
    }

    private static String sorted(Set<RedisNode> nodes) {
        return nodes.stream().map(RedisNode::asString).sorted().collect(Collectors.joining(","));
    }

    /** With a fixed list of primary and replicas the factory's getters name localhost, and only a private field tells. */
    static boolean mayBeFixedList(LettuceConnectionFactory factory) {
        DirectFieldAccessor fields = new DirectFieldAccessor(factory);
        return !fields.isReadableProperty("configuration")
                || fields.getPropertyValue("configuration") instanceof RedisStaticMasterReplicaConfiguration;
    }

    public RedisAddress remote() {
        return new RedisAddress(name, port, false);
    }
}
