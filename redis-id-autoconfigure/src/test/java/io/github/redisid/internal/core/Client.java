package io.github.redisid.internal.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.redisid.support.Lab;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import org.redisson.Redisson;
import org.redisson.config.Config;
import org.redisson.spring.data.connection.RedissonConnectionFactory;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The Redis clients that an application may have. */
enum Client {
    LETTUCE,
    JEDIS,
    REDISSON;

    /** Shared, because starting and stopping event loops would take most of the tests' time. */
    static final ClientResources LETTUCE_THREADS = DefaultClientResources.create();

    static LettuceClientConfiguration.LettuceClientConfigurationBuilder lettuce() {
        return LettuceClientConfiguration.builder().clientResources(LETTUCE_THREADS);
    }

    static LettuceConnectionFactory started(LettuceConnectionFactory factory, Lab lab) {
        factory.afterPropertiesSet();
        lab.closeLater(factory::destroy);
        return factory;
    }

    RedisConnectionFactory connect(RedisConfiguration where, Lab lab) {
        return switch (this) {
            case LETTUCE ->
                started(new LettuceConnectionFactory(where, lettuce().build()), lab);
            case JEDIS -> jedis(where, lab);
            case REDISSON -> redisson(where, lab);
        };
    }

    private static RedisConnectionFactory jedis(RedisConfiguration where, Lab lab) {
        JedisClientConfiguration pooled =
                JedisClientConfiguration.builder().usePooling().build();
        JedisConnectionFactory factory = where instanceof RedisClusterConfiguration cluster
                ? new JedisConnectionFactory(cluster, pooled)
                : new JedisConnectionFactory((RedisStandaloneConfiguration) where, pooled);
        factory.afterPropertiesSet();
        lab.closeLater(factory::destroy);
        return factory;
    }

    private static RedisConnectionFactory redisson(RedisConfiguration where, Lab lab) {
        Config config = new Config().setNettyThreads(2).setThreads(2);
        if (where instanceof RedisClusterConfiguration cluster) {
            var servers = config.useClusterServers()
                    .setMasterConnectionMinimumIdleSize(1)
                    .setSlaveConnectionMinimumIdleSize(1);
            cluster.getClusterNodes().forEach(node -> servers.addNodeAddress("redis://" + node.asString()));
        } else {
            RedisStandaloneConfiguration server = (RedisStandaloneConfiguration) where;
            config.useSingleServer()
                    .setConnectionMinimumIdleSize(1)
                    .setAddress("redis://" + server.getHostName() + ":" + server.getPort());
            config.setUsername(server.getUsername());
            config.setPassword(server.getPassword().map(String::new).orElse(null));
        }
        var redisson = Redisson.create(config);
        lab.closeLater(() -> redisson.shutdown(0, 1, SECONDS));
        return new RedissonConnectionFactory(redisson);
    }
}
