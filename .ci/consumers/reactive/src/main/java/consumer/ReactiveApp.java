package consumer;

import io.github.redisid.RedisIdGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** WebFlux, with the Actuator. */
@SpringBootApplication
@RestController
public class ReactiveApp {

    private final RedisIdGenerator ids;

    ReactiveApp(RedisIdGenerator ids) {
        this.ids = ids;
    }

    @GetMapping("/id")
    Mono<String> id() {
        return Mono.fromFuture(() -> ids.nextIdAsync("ORDER"));
    }

    public static void main(String[] args) {
        try (var context = SpringApplication.run(ReactiveApp.class, args)) {
            WebClient web = WebClient.create(
                    "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
            expect(web, "/id", "00000001");
            expect(web, "/actuator/health/redisId", "\"weakenedProtection\":[]");
            expect(web, "/actuator/redisid", "\"name\":\"ORDER\"");
            expect(web, "/actuator/metrics/redis.id.issued?tag=table:ORDER", "\"value\":1.0");
            expect(web, "/id", "00000002");
        }
        System.out.println("consumer passed");
    }

    private static void expect(WebClient web, String path, String text) {
        String body = web.get().uri(path).retrieve().bodyToMono(String.class).block();
        Assert.state(body != null && body.contains(text), path + " gave " + body);
    }
}
