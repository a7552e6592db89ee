package io.github.redisid.sample;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.redisid.local.LocalRedis;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The whole sample, over HTTP, with its own Redis. */
class SampleApplicationTest {

    private final HttpClient http = HttpClient.newHttpClient();

    @TempDir
    Path dataDir;

    private ConfigurableApplicationContext app;

    private void start(String... arguments) {
        Clock clock = Clock.fixed(Instant.parse("2019-07-30T12:00:00Z"), ZoneOffset.UTC);
        app = new SpringApplicationBuilder(SampleApplication.class)
                .initializers(context -> context.getBeanFactory().registerSingleton("clock", clock))
                .run(Stream.concat(Stream.of("--server.port=0", "--sample.data-dir=" + dataDir), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    @AfterEach
    void stop() {
        app.close();
    }

    /** The status, a space and the body. */
    private String call(String method, String path) {
        URI uri = URI.create("http://127.0.0.1:" + app.getEnvironment().getProperty("local.server.port") + path);
        HttpResponse<String> response = http.sendAsync(
                        HttpRequest.newBuilder(uri)
                                .method(method, HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        if (response.statusCode() >= 400) {
            assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        }
        return response.statusCode() + " " + response.body();
    }

    private String get(String path) {
        return call("GET", path);
    }

    @Test
    void servesEveryEndpoint() {
        start();
        assertThat(get("/ids/COMMON")).isEqualTo("200 {\"id\":\"2019073000000001\"}");
        assertThat(get("/ids/machine/batch?count=2"))
                .isEqualTo("200 {\"ids\":[\"2019073000000001\",\"2019073000000002\"]}");
        assertThat(get("/millis-id")).matches("200 \\{\"id\":\"\\d{19}\"}");
        assertThat(get("/ids/EVENT/timed")).contains("\"calls\":10000", "\"last\":\"2019073000000010000\"");
        assertThat(get("/ids/INVOICE/parse/INV-20190730000041")).contains("\"day\":\"2019-07-30\"", "\"counter\":41");
        assertThat(call("POST", "/clean")).isEqualTo("200 {\"daysRemoved\":0}");

        assertThat(get("/actuator/redisid")).contains("\"name\":\"MACHINE\"", "\"counter\":2");
        assertThat(get("/actuator/health/redisId")).startsWith("200").contains("\"weakenedProtection\":[]");
        assertThat(get("/actuator/metrics/redis.id.issued?tag=table:EVENT")).contains("\"value\":10000.0");

        assertThat(get("/ids/NOPE")).startsWith("400").contains("not listed", "MACHINE");
        assertThat(get("/ids/ORDER/batch?count=many")).startsWith("400");
        assertThat(get("/ids/ORDER/parse/41")).startsWith("400");
        assertThat(get("/orders/41")).startsWith("404");
        assertThat(get("/ids/INVOICE/batch?count=1000000")).startsWith("409").contains("999,999 numbers left");
        app.getBean(LocalRedis.class).kill();
        assertThat(get("/ids/ORDER")).startsWith("503");
        assertThat(call("POST", "/orders?item=tea")).startsWith("503");
    }

    @Test
    void itsRedisStopsWithItAndItsDataSurvives() {
        start();
        assertThat(call("POST", "/orders?item=tea"))
                .matches("201 \\{\"id\":\"\\d{19}\",\"number\":\"2019073000000001\",\"item\":\"tea\"}");
        long redis = app.getBean(LocalRedis.class).pid();
        app.close();
        assertThat(ProcessHandle.of(redis)).isEmpty();

        // Without recovery, only Redis's own data can carry the counter on.
        start("--redis-id.recovery.enabled=false");
        assertThat(get("/orders/2019073000000001")).contains("tea");
        assertThat(get("/ids/ORDER")).contains("2019073000000002");
    }

    @Test
    void usesAConfiguredRedis(@TempDir Path folder) {
        try (LocalRedis configured = LocalRedis.start(folder)) {
            start("--spring.data.redis.url=redis://127.0.0.1:" + configured.port());
            assertThat(get("/ids/ORDER")).contains("2019073000000001");
            assertThat(app.getBeansOfType(LocalRedis.class)).isEmpty();
        }
    }
}
