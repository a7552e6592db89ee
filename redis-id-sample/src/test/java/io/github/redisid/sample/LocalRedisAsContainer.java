package io.github.redisid.sample;

import io.github.redisid.local.LocalRedis;
import java.nio.file.Path;
import org.testcontainers.containers.GenericContainer;

/** Lets {@code @ServiceConnection} be tested without Docker: a real local Redis behind a container's methods. */
final class LocalRedisAsContainer extends GenericContainer<LocalRedisAsContainer> {

    private final LocalRedis redis = LocalRedis.start(Path.of("target", "service-connection"));

    LocalRedisAsContainer() {
        super("redis:8");
    }

    @Override
    public void start() {}

    @Override
    public void stop() {
        redis.close();
    }

    @Override
    public String getDockerImageName() {
        return "redis:8";
    }

    @Override
    public String getHost() {
        return LocalRedis.HOST;
    }

    @Override
    public Integer getMappedPort(int port) {
        return redis.port();
    }
}
