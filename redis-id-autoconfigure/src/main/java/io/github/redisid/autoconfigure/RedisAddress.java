package io.github.redisid.autoconfigure;

import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/**
 * Names the Redis behind a factory, to pick its state file. Two servers under one name cost a needless jump and nothing
 * worse, so a factory that hides its address is named by the application's settings.
 */
final class RedisAddress {

    private RedisAddress() {}

    static String of(RedisConnectionFactory factory, Environment environment) {
        if (isPresent("io.lettuce.core.RedisClient") && factory instanceof LettuceConnectionFactory lettuce) {
            RedisSocketConfiguration socket = lettuce.getSocketConfiguration();
            String server = socket != null ? socket.getSocket() : lettuce.getHostName() + ":" + lettuce.getPort();
            return of(
                    lettuce.getClusterConfiguration(),
                    lettuce.getSentinelConfiguration(),
                    server,
                    lettuce.getDatabase());
        }
        if (isPresent("redis.clients.jedis.Jedis") && factory instanceof JedisConnectionFactory jedis) {
            String server = jedis.getHostName() + ":" + jedis.getPort();
            return of(jedis.getClusterConfiguration(), jedis.getSentinelConfiguration(), server, jedis.getDatabase());
        }
        return environment.resolvePlaceholders(
                "${spring.data.redis.host:localhost}:${spring.data.redis.port:6379}/${spring.data.redis.database:0}");
    }

    private static String of(
            @Nullable RedisClusterConfiguration cluster,
            @Nullable RedisSentinelConfiguration sentinel,
            String server,
            int database) {
        if (cluster != null) {
            return sorted(cluster.getClusterNodes());
        }
        if (sentinel != null) {
            return Objects.requireNonNull(sentinel.getMaster()).getName() + "@" + sorted(sentinel.getSentinels()) + "/"
                    + database;
        }
        return server + "/" + database;
    }

    private static String sorted(Set<RedisNode> nodes) {
        return nodes.stream().map(RedisNode::asString).sorted().collect(Collectors.joining(","));
    }

    private static boolean isPresent(String type) {
        return ClassUtils.isPresent(type, RedisAddress.class.getClassLoader());
    }
}
