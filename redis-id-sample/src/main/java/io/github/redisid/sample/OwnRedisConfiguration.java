package io.github.redisid.sample;

import io.github.redisid.local.LocalRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Gives the sample a Redis of its own, unless one is configured. A real application needs nothing like this. */
@Configuration(proxyBeanMethods = false)
@Conditional(OwnRedisConfiguration.NoneIsConfigured.class)
class OwnRedisConfiguration {

    /** Keeps its port from run to run where it can, because the state file belongs to an address. */
    @Bean
    LocalRedis ownRedis(@Value("${sample.data-dir}") String dataDir) throws IOException {
        Path folder = Files.createDirectories(Path.of(dataDir, "redis"));
        Path portFile = folder.resolve("port");
        int port = Files.exists(portFile) ? Integer.parseInt(Files.readString(portFile)) : 0;
        if (port == 0 || !LocalRedis.isFree(port)) {
            port = LocalRedis.freePort();
            Files.writeString(portFile, Integer.toString(port));
        }
        return LocalRedis.start(folder, port, "--appendonly", "yes");
    }

    @Bean
    DataRedisConnectionDetails ownRedisAddress(LocalRedis redis) {
        return new DataRedisConnectionDetails() {
            @Override
            public Standalone getStandalone() {
                return Standalone.of(LocalRedis.HOST, redis.port());
            }
        };
    }

    static final class NoneIsConfigured implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Binder binder = Binder.get(context.getEnvironment());
            return Stream.of("url", "host", "port", "sentinel.nodes", "cluster.nodes", "masterreplica.nodes")
                    .noneMatch(name -> binder.bind("spring.data.redis." + name, String[].class)
                            .isBound());
        }
    }
}
