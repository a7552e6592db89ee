package io.github.redisid.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.redisid.local.LocalRedis;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.ProtocolVersion;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** twemproxy in front of a test's server. It keeps its clients' connections open while the server restarts. */
public final class Twemproxy {

    private final Server redis;
    private final Lab lab;
    private final int port = LocalRedis.freePort();

    private Twemproxy(Server redis, Lab lab) {
        this.redis = redis;
        this.lab = lab;
    }

    /** Skips the test where {@code nutcracker} is not on PATH. */
    public static Twemproxy before(Server redis, Lab lab) throws IOException {
        Optional<File> program = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, "nutcracker"))
                .filter(File::canExecute)
                .findFirst();
        assumeTrue(program.isPresent(), "nutcracker is not on PATH");
        Twemproxy proxy = new Twemproxy(redis, lab);
        proxy.start(program.get());
        return proxy;
    }

    private void start(File program) throws IOException {
        Path folder = lab.folder();
        Path config = Files.writeString(
                folder.resolve("nutcracker.yml"), """
                test:
                  listen: %s:%d
                  redis: true
                  servers:
                    - %s:1
                """.formatted(LocalRedis.HOST, port, redis.address()));
        Path log = folder.resolve("nutcracker.log");
        Process process = new ProcessBuilder(
                        program.getPath(),
                        "--conf-file=" + config,
                        "--output=" + log,
                        "--stats-addr=" + LocalRedis.HOST,
                        "--stats-port=" + LocalRedis.freePort())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        lab.closeLater(() -> process.destroyForcibly().onExit().join());
        await().until(() -> !process.isAlive() || accepts());
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    }

    private boolean accepts() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    public int port() {
        return port;
    }

    /** An application behind the proxy, set up as any must be: twemproxy closes the connection on HELLO and CLIENT. */
    public ApplicationContextRunner app() {
        return Apps.on(redis, lab)
                .withPropertyValues("spring.data.redis.port=" + port)
                .withBean(RedisConnectionFactory.class, this::factory);
    }

    public LettuceConnectionFactory factory() {
        return new LettuceConnectionFactory(LocalRedis.HOST, port) {
            @Override
            protected AbstractRedisClient createClient() {
                RedisURI address = RedisURI.create(LocalRedis.HOST, port);
                address.setLibraryName("");
                address.setLibraryVersion("");
                RedisClient client = RedisClient.create(address);
                client.setOptions(ClientOptions.builder()
                        .protocolVersion(ProtocolVersion.RESP2)
                        .maintNotificationsConfig(MaintNotificationsConfig.disabled())
                        .build());
                return client;
            }
        };
    }
}
