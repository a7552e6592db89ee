package consumer;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdGenerator;
import java.util.concurrent.Executor;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.support.locks.DefaultLockRegistry;
import org.springframework.integration.support.locks.LockRegistry;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.Assert;

/** Has a lock registry of its own, injects Boot's executor by type, and never turns its scheduling on. */
@SpringBootApplication
public class HostApp {

    @Bean
    DefaultLockRegistry locks() {
        return new DefaultLockRegistry();
    }

    @Scheduled(fixedRate = 1)
    void dormant() {
        Runtime.getRuntime().halt(3);
    }

    @Bean
    @SuppressWarnings("rawtypes") // LockRegistry is generic only since Boot 4.
    ApplicationRunner job(
            RedisIdGenerator ids, RedisIdCleaner cleaner, Executor anyExecutor, LockRegistry anyRegistry) {
        return arguments -> {
            Assert.isInstanceOf(ThreadPoolTaskExecutor.class, anyExecutor);
            Assert.isInstanceOf(DefaultLockRegistry.class, anyRegistry);
            Assert.state(ids.nextId().endsWith("00000001"), "Not the first ID");
            Assert.state(cleaner.deleteOldDays() == 0, "There were no old days");
            System.out.println("consumer passed");
        };
    }

    public static void main(String[] args) {
        SpringApplication.run(HostApp.class, args);
    }
}
