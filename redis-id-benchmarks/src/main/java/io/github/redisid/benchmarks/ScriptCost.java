package io.github.redisid.benchmarks;

import io.github.redisid.RedisIdGenerator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import redis.clients.jedis.Jedis;

/** Redis's own time for a reservation, from {@code INFO commandstats}. */
final class ScriptCost {

    private static final int CALLS = 3000;
    private static final int TURNS = 21;
    private static final RedisScript<Long> BARE =
            RedisScript.of("return redis.call('HINCRBY', KEYS[1], ARGV[1], 1)", Long.class);

    private ScriptCost() {}

    static void write(Page page) {
        page.table("Redis's time for each reservation", "Strategy", "Time", "Beside a script that only runs `HINCRBY`");
        try (var context = App.startWithStarter(App.TABLES)) {
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            StringRedisTemplate redis = context.getBean(StringRedisTemplate.class);
            List<String> titles = List.of("`jump`", "`ledger`", "`jump`, `millis` layout");
            List<Runnable> calls = List.of(
                    () -> ids.nextId("STRICT"),
                    () -> ids.nextId("LEDGER"),
                    () -> ids.nextId("MILLIS"),
                    () -> redis.execute(BARE, List.of("bare"), "counter"));
            double[][] micros = new double[calls.size()][TURNS];
            for (int turn = 0; turn < TURNS; turn++) {
                for (int i = 0; i < calls.size(); i++) {
                    micros[i][turn] = micros(calls.get(i));
                }
            }
            Stream.of(micros).forEach(Arrays::sort);
            for (int i = 0; i < titles.size(); i++) {
                double median = micros[i][TURNS / 2];
                page.row(
                        titles.get(i),
                        Page.time(median * 1000),
                        Page.threeDigits(median / micros[titles.size()][TURNS / 2]) + "x");
            }
        }
    }

    private static double micros(Runnable call) {
        Server.ask(Jedis::configResetStat);
        IntStream.range(0, CALLS).forEach(i -> call.run());
        return Server.microsPerScript();
    }
}
