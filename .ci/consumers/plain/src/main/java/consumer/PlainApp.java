package consumer;

import io.github.redisid.RedisIdGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.util.Assert;

/** Has nothing but the starter, and must exit by itself without closing its context. */
@SpringBootApplication
public class PlainApp {

    public static void main(String[] args) throws Exception {
        var context = SpringApplication.run(PlainApp.class, args);
        StringRedisTemplate redis = context.getBean(StringRedisTemplate.class);
        String key = context.getEnvironment().getProperty("redis-id.key-prefix") + ":OLD";
        // No bean of the starter has been asked for yet, so under lazy initialisation only its schedule can do this.
        redis.opsForHash().put(key, "20190730", "41");
        for (int tries = 0; redis.opsForHash().hasKey(key, "20190730"); tries++) {
            Assert.state(tries < 1000, "The cleaner did not run");
            Thread.sleep(20);
        }

        RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
        Assert.state(ids.nextId("ORDER").matches("\\d{8}00000001"), "Not the first ID");
        Assert.state(ids.nextIdAsync("ORDER").get().matches("\\d{8}00000002"), "Not the second ID");
        Assert.state(ids.nextId("PAYMENT").matches("P-\\d{19}"), "The table's settings were not applied");
        Assert.state(ids.nextId("ROW_KEY").matches("\\d{8}00000001"), "A table without settings was lost");
        System.out.println("consumer passed");
    }
}
