package consumer;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.redisid.RedisIdGenerator;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.dsl.IntegrationFlow;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.util.Assert;

/** Uses Spring Integration itself, with a poller that needs Boot's scheduler. */
@SpringBootApplication
public class IntegrationApp {

    private static final CompletableFuture<Object> POLLED = new CompletableFuture<>();

    @Bean
    IntegrationFlow flow(RedisIdGenerator ids) {
        return IntegrationFlow.fromSupplier(ids::nextId)
                .handle(message -> POLLED.complete(message.getPayload()))
                .get();
    }

    public static void main(String[] args) throws Exception {
        try (var context = SpringApplication.run(IntegrationApp.class, args)) {
            Assert.state(POLLED.get(30, SECONDS).toString().endsWith("00000001"), "Not the first ID");
            Assert.state(context.getBeanProvider(TaskScheduler.class).getIfUnique() != null, "The scheduler is gone");
        }
        System.out.println("consumer passed");
    }
}
