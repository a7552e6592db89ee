package io.github.redisid.support;

import io.github.redisid.autoconfigure.RedisIdAutoConfiguration;
import io.github.redisid.local.LocalRedis;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Spring applications on a test's server. */
public final class Apps {

    private Apps() {}

    public static ApplicationContextRunner on(Server redis, Lab lab) {
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(DataRedisAutoConfiguration.class, RedisIdAutoConfiguration.class))
                .withPropertyValues(
                        "spring.data.redis.host=" + LocalRedis.HOST,
                        "spring.data.redis.port=" + redis.port(),
                        "redis-id.recovery.state-dir=" + lab.folder());
    }
}
