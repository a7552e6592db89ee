package io.github.redisid.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.local.LocalRedis;
import io.github.redisid.support.Apps;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Server;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.api.StatefulConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Every kind of connection that an application may have. */
class ConnectionsTest {

    /** The manual's least ACL. */
    private static final String LEAST_ACL =
            "~DISTRIBUTE_ID* +evalsha +eval +hmget +hget +hset +hincrby +hlen +hvals +hkeys +hdel +type"
                    + " +scan +time +info +get +set +pexpire +unlink +ping";

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private static void useEverything(ApplicationContext context) {
        RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
        String first = ids.nextId("ORDER");
        assertThat(first).endsWith("00000001");
        ids.skipPast("ORDER", "2019073000000041");
        assertThat(context.getBean(RedisIdCleaner.class).deleteOldDays()).isEqualTo(1);
    }

    private ApplicationContextRunner app(Server redis, String client) {
        return Apps.on(redis, lab)
                .withPropertyValues(
                        "spring.data.redis.client-type=" + client, "redis-id.cleaner.cron=-", "redis-id.timeout=10s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void theLeastAclThatTheManualLists(String client) throws IOException {
        assertThat(Files.readString(Path.of("../docs/integrations.md")).replaceAll("\\s+", " "))
                .contains(LEAST_ACL);
        Server redis = lab.redis();
        redis.call((Object[]) ("ACL SETUSER ids on >secret " + LEAST_ACL).split(" ", -1));
        app(redis, client)
                .withPropertyValues(
                        "spring.data.redis.username=ids",
                        "spring.data.redis.password=secret",
                        "redis-id.tables[0]=ORDER",
                        "redis-id.tables[1].name=PAYMENT",
                        "redis-id.tables[1].layout=millis")
                .run(context -> {
                    useEverything(context);
                    assertThat(context.getBean(RedisIdGenerator.class).nextId("PAYMENT"))
                            .hasSize(19);
                    await().until(() ->
                            redis.hash("DISTRIBUTE_ID.tables").get("ORDER").endsWith("used"));
                    assertThat(redis.hash("DISTRIBUTE_ID:ORDER"))
                            .containsKey("server")
                            .doesNotContainKey("process");
                });
        assertThat(redis.text("CLIENT", "LIST")).doesNotContain("user=ids");
        assertThat(redis.text("ACL", "LOG")).doesNotContain("lua");
        assertThat(redis.call("EXISTS", "DISTRIBUTE_ID.lock:cleaner")).isEqualTo(0L);
    }

    @Test
    void aMissingPermissionIsExplained() {
        Server redis = lab.redis("--user", "ids", "on", ">secret", "~*", "+@all", "-hincrby");
        app(redis, "lettuce")
                .withPropertyValues("spring.data.redis.username=ids", "spring.data.redis.password=secret")
                .run(context -> assertThatThrownBy(context.getBean(RedisIdGenerator.class)::nextId)
                        .isExactlyInstanceOf(RedisIdException.class)
                        .hasMessageContaining("permissions"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void aPassword(String client) {
        ApplicationContextRunner app = app(lab.redis("--requirepass", "secret"), client);
        app.withPropertyValues("spring.data.redis.password=secret").run(ConnectionsTest::useEverything);
        app.withPropertyValues("spring.data.redis.password=mistyped")
                .run(context -> assertThatThrownBy(context.getBean(RedisIdGenerator.class)::nextId)
                        .isExactlyInstanceOf(RedisIdException.class)
                        .hasMessageContaining("WRONGPASS")
                        .hasMessageNotContaining("mistyped"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void tlsWorksAndAnUntrustedCertificateIsNoTimeout(String client) throws Exception {
        Path folder = lab.folder();
        Path certificate = folder.resolve("certificate.pem");
        Path key = folder.resolve("key.pem");
        writeSelfSigned(certificate, key);
        int port = LocalRedis.freePort();
        Server redis;
        try {
            redis = lab.redis(
                    "--tls-port",
                    Integer.toString(port),
                    "--tls-cert-file",
                    certificate.toString(),
                    "--tls-key-file",
                    key.toString(),
                    "--tls-auth-clients",
                    "no");
        } catch (IllegalStateException e) {
            Assumptions.assumeFalse(
                    e.getMessage().contains("Bad directive"), "This redis-server was built without TLS");
            throw e;
        }
        ApplicationContextRunner app = app(redis, client)
                .withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class))
                .withPropertyValues("spring.data.redis.port=" + port);
        app.withPropertyValues(
                        "spring.data.redis.ssl.bundle=redis",
                        "spring.ssl.bundle.pem.redis.truststore.certificate=file:" + certificate)
                .run(ConnectionsTest::useEverything);
        app.withPropertyValues("spring.data.redis.ssl.enabled=true")
                .run(untrusting -> assertThatThrownBy(untrusting.getBean(RedisIdGenerator.class)::nextId)
                        .isExactlyInstanceOf(RedisIdException.class)
                        .hasMessageContainingAll("certification path", "TLS"));
    }

    private static void writeSelfSigned(Path certificate, Path key) throws Exception {
        Path store = key.resolveSibling("store.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "redis",
                        "-dname",
                        "CN=redis",
                        "-ext",
                        "san=ip:" + LocalRedis.HOST,
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        "secret")
                .start()
                .waitFor();
        java.security.KeyStore keys = java.security.KeyStore.getInstance(store.toFile(), "secret".toCharArray());
        Files.writeString(
                certificate, pem("CERTIFICATE", keys.getCertificate("redis").getEncoded()));
        Files.writeString(
                key,
                pem("PRIVATE KEY", keys.getKey("redis", "secret".toCharArray()).getEncoded()));
    }

    private static String pem(String type, byte[] bytes) {
        return "-----BEGIN " + type + "-----\n" + Base64.getMimeEncoder().encodeToString(bytes) + "\n-----END " + type
                + "-----\n";
    }

    @ParameterizedTest(name = "fixed list of nodes: {0}")
    @ValueSource(booleans = {true, false})
    void readingFromAReplicaThatLagsChangesNothing(boolean fixedList) {
        Server primary = lab.primary();
        Server replica = lab.replicaOf(primary);
        primary.call("HSET", "DISTRIBUTE_ID:ORDER", "note", "the key exists on both");
        RedisStaticMasterReplicaConfiguration nodes = new RedisStaticMasterReplicaConfiguration(
                        LocalRedis.HOST, replica.port())
                .node(LocalRedis.HOST, primary.port());
        RedisConfiguration where =
                fixedList ? nodes : new RedisStandaloneConfiguration(LocalRedis.HOST, primary.port());
        LettuceConnectionFactory factory = new LettuceConnectionFactory(
                where,
                LettuceClientConfiguration.builder()
                        .readFrom(ReadFrom.REPLICA_PREFERRED)
                        .build());
        app(primary, "lettuce")
                .withBean(RedisConnectionFactory.class, () -> factory)
                .run(context -> {
                    factory.getConnection().close();
                    primary.cutOff(replica);
                    useEverything(context);
                });
        assertThat(replica.scripts()).isZero();
    }

    @Test
    void withReadFromTheHostMayBeAReplica() {
        Server primary = lab.primary();
        Server replica = lab.replicaOf(primary);
        app(replica, "lettuce")
                .withPropertyValues("spring.data.redis.lettuce.read-from=replica-preferred")
                .run(ConnectionsTest::useEverything);
        assertThat(primary.hash("DISTRIBUTE_ID:ORDER")).containsValue("1");
    }

    @Test
    void aLettucePoolOfOneStaysFreeForTheApplication() {
        Server redis = lab.redis();
        var pool = new org.apache.commons.pool2.impl.GenericObjectPoolConfig<StatefulConnection<?, ?>>();
        pool.setMaxTotal(1);
        LettuceConnectionFactory factory = new LettuceConnectionFactory(
                new RedisStandaloneConfiguration(LocalRedis.HOST, redis.port()),
                LettucePoolingClientConfiguration.builder().poolConfig(pool).build());
        factory.setShareNativeConnection(false);
        app(redis, "lettuce")
                .withBean(RedisConnectionFactory.class, () -> factory)
                .run(context -> {
                    useEverything(context);
                    assertThat(context.getBean(StringRedisTemplate.class)
                                    .opsForValue()
                                    .increment("mine"))
                            .isEqualTo(1);
                });
    }
}
