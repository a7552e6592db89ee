package io.github.redisid.benchmarks;

import io.github.redisid.RedisIdGenerator;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import redis.clients.jedis.Jedis;

/** Redis's own time for a reservation, from {@code INFO commandstats}. */
final class ScriptCost {

    private static final int CALLS = 30_000;
    private static final RedisScript<Long> BARE =
            RedisScript.of("return redis.call('HINCRBY', KEYS[1], ARGV[1], 1)", Long.class);

    private ScriptCost() {}

    static void write(Page page) {
        page.table("Redis's time for each reservation", "Strategy", "Time", "Beside a script that only runs `HINCRBY`");
        try (var context = App.startWithStarter(App.TABLES)) {
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            StringRedisTemplate redis = context.getBean(StringRedisTemplate.class);
            double bare = micros(() -> redis.execute(BARE, List.of("bare"), "counter"));
            for (List<String> row : List.of(
                    List.of("`jump`", "STRICT"),
                    List.of("`ledger`", "LEDGER"),
                    List.of("`jump`, `millis` layout", "MILLIS"))) {
                double ours = micros(() -> ids.nextId(row.get(1)));
                page.row(row.get(0), Page.time(ours * 1000), Page.threeDigits(ours / bare) + "x");
            }
        }
    }

    private static double micros(Runnable call) {
        IntStream.range(0, CALLS).forEach(i -> call.run());
        Server.ask(Jedis::configResetStat);
        IntStream.range(0, CALLS).forEach(i -> call.run());
        return Server.microsPerScript();
    }
}
