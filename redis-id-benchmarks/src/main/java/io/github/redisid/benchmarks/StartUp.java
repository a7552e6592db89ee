package io.github.redisid.benchmarks;

import io.github.redisid.RedisIdGenerator;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.springframework.data.redis.core.StringRedisTemplate;

/** The start of a small application in a cold JVM, up to its first answer from Redis. */
public class StartUp {

    @Benchmark
    public String withStarter() {
        try (var context = App.startWithStarter()) {
            return context.getBean(RedisIdGenerator.class).nextId();
        }
    }

    @Benchmark
    public long withoutStarter() {
        try (var context = App.start(List.of(App.RedisOnly.class))) {
            return context.getBean(StringRedisTemplate.class).opsForHash().increment("key", "field", 1);
        }
    }
}
