package io.github.redisid.manual;

import io.github.redisid.local.LocalRedis;
import java.nio.file.Path;
import org.testcontainers.DockerClientFactory;

/** Takes the name of Testcontainers' class, so that the manual's example also runs without Docker, on a local Redis. */
class GenericContainer<SELF extends GenericContainer<SELF>>
        extends org.testcontainers.containers.GenericContainer<SELF> {

    private static final boolean DOCKER = DockerClientFactory.instance().isDockerAvailable();

    private final String image;
    private LocalRedis redis;

    GenericContainer(String image) {
        super(image);
        this.image = image;
    }

    @Override
    public void start() {
        if (DOCKER) {
            super.start();
        } else if (redis == null) {
            redis = LocalRedis.start(Path.of("target", "service-connection"));
        }
    }

    @Override
    public void stop() {
        if (redis == null) {
            super.stop();
        } else {
            redis.close();
        }
    }

    @Override
    public String getDockerImageName() {
        return image;
    }

    @Override
    public String getHost() {
        return DOCKER ? super.getHost() : LocalRedis.HOST;
    }

    @Override
    public Integer getMappedPort(int port) {
        return DOCKER ? super.getMappedPort(port) : Integer.valueOf(redis.port());
    }
}
