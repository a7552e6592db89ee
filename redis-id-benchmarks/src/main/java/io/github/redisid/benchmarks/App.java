package io.github.redisid.benchmarks;

import io.github.redisid.RedisIdGenerator;
import io.github.redisid.actuate.RedisIdActuatorAutoConfiguration;
import io.github.redisid.autoconfigure.RedisIdAutoConfiguration;
import io.github.redisid.local.LocalRedis;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.UUID;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/** An application on an empty Redis, with the starter as users have it: through the bean, with recovery and meters on. */
@State(Scope.Benchmark)
public class App {

    static final String[] TABLES = {
        "redis-id.tables[0].name=STRICT",
        "redis-id.tables[0].digits=11",
        "redis-id.tables[1].name=BUFFERED",
        "redis-id.tables[1].digits=11",
        "redis-id.tables[1].mode=buffered",
        "redis-id.tables[2].name=MILLIS",
        "redis-id.tables[2].layout=millis",
        "redis-id.tables[3].name=MILLIS_BUFFERED",
        "redis-id.tables[3].layout=millis",
        "redis-id.tables[3].mode=buffered",
    };

    /** Not constants, which the compiler could look up ahead of time. */
    String strict = "STRICT";

    String buffered = "BUFFERED";

    ConfigurableApplicationContext context;
    RedisIdGenerator ids;

    @ImportAutoConfiguration(DataRedisAutoConfiguration.class)
    static class RedisOnly {}

    @ImportAutoConfiguration({
        DataRedisAutoConfiguration.class,
        RedisIdAutoConfiguration.class,
        RedisIdActuatorAutoConfiguration.class
    })
    static class WithStarter {}

    @Setup
    public void open() {
        context = startWithStarter(TABLES);
        ids = context.getBean(RedisIdGenerator.class);
    }

    @TearDown
    public void close() {
        context.close();
    }

    static ConfigurableApplicationContext startWithStarter(String... settings) {
        ConfigurableApplicationContext context = start(List.of(WithStarter.class), settings);
        context.getBean("redisIdMeters", MeterBinder.class).bindTo(new SimpleMeterRegistry());
        return context;
    }

    static ConfigurableApplicationContext start(List<Class<?>> sources, String... settings) {
        Server.empty();
        return new SpringApplicationBuilder(sources.toArray(Class<?>[]::new))
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .properties(
                        "spring.data.redis.host=" + LocalRedis.HOST,
                        "spring.data.redis.port=" + Server.portForClients(),
                        "redis-id.recovery.state-dir="
                                + Server.folder().resolve(UUID.randomUUID().toString()))
                .properties(settings)
                .run();
    }
}
