package io.github.redisid.benchmarks;

import io.github.redisid.local.LocalRedis;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import me.ahoo.cosid.converter.GroupedPrefixIdConverter;
import me.ahoo.cosid.converter.PrefixIdConverter;
import me.ahoo.cosid.converter.ToStringIdConverter;
import me.ahoo.cosid.segment.IdSegmentDistributorDefinition;
import me.ahoo.cosid.segment.IdSegmentDistributorFactory;
import me.ahoo.cosid.segment.SegmentChainId;
import me.ahoo.cosid.segment.StringSegmentId;
import me.ahoo.cosid.segment.grouped.GroupedIdSegmentDistributorFactory;
import me.ahoo.cosid.segment.grouped.date.YearMonthDayGroupBySupplier;
import me.ahoo.cosid.spring.redis.SpringRedisIdSegmentDistributorFactory;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.redisson.Redisson;
import org.redisson.api.RAtomicLong;
import org.redisson.api.RIdGenerator;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.core.StringRedisTemplate;

/** The peers, each with the date cached and handed its counter directly, where we look ours up by name. */
public class Peers {

    /** As large as our largest range at 11 digits. */
    private static final long STEP = 10_000_000;

    private static final int DIGITS = 11;

    private static String today() {
        return DateTimeFormatter.BASIC_ISO_DATE.format(LocalDate.now(ZoneId.systemDefault()));
    }

    /** The application's template, without the starter. */
    @State(Scope.Benchmark)
    public static class Template {
        Supplier<String> recipe;
        ConfigurableApplicationContext context;
        StringRedisTemplate redis;

        @Setup
        public void open() {
            context = App.start(List.of(App.RedisOnly.class));
            redis = context.getBean(StringRedisTemplate.class);
            recipe = plainRecipe(redis);
        }

        @TearDown
        public void close() {
            context.close();
        }
    }

    @State(Scope.Benchmark)
    public static class CosId {
        SegmentChainId undated;
        SegmentChainId daily;
        StringSegmentId dated;
        StringSegmentId prefixed;

        @Setup
        public void open(Template template) {
            IdSegmentDistributorFactory redis = new SpringRedisIdSegmentDistributorFactory(template.redis);
            IdSegmentDistributorFactory byDay =
                    new GroupedIdSegmentDistributorFactory(new YearMonthDayGroupBySupplier("yyyyMMdd"), redis);
            undated = new SegmentChainId(redis.create(new IdSegmentDistributorDefinition("cosid", "undated", 0, STEP)));
            daily = new SegmentChainId(byDay.create(new IdSegmentDistributorDefinition("cosid", "daily", 0, STEP)));
            dated = new StringSegmentId(daily, new GroupedPrefixIdConverter("", new ToStringIdConverter(true, DIGITS)));
            prefixed = new StringSegmentId(
                    daily,
                    new PrefixIdConverter(
                            "SO-", new GroupedPrefixIdConverter("-", new ToStringIdConverter(true, DIGITS))));
        }

        @TearDown
        public void close() {
            undated.close();
            daily.close();
        }
    }

    @State(Scope.Benchmark)
    public static class RedissonCounters {
        final long base = Long.parseLong(today()) * (long) Math.pow(10, DIGITS);
        RedissonClient client;
        RAtomicLong counter;
        RIdGenerator generator;

        @Setup
        public void open() {
            Config config = new Config();
            config.useSingleServer().setAddress("redis://" + LocalRedis.HOST + ":" + Server.portForClients());
            client = Redisson.create(config);
            counter = client.getAtomicLong("counter");
            generator = client.getIdGenerator("generator");
            generator.delete();
            generator.tryInit(1, STEP);
        }

        @TearDown
        public void close() {
            client.shutdown();
        }
    }

    /** No ID generator can do less than this. */
    @State(Scope.Benchmark)
    public static class Limit {
        final AtomicLong counter = new AtomicLong();
    }

    static Supplier<String> plainRecipe(StringRedisTemplate redis) {
        String date = today();
        return () -> date + String.format("%08d", redis.opsForHash().increment("DISTRIBUTE_ID:ORDER", date, 1));
    }

    @Benchmark
    public String plainRecipe(Template template) {
        return template.recipe.get();
    }

    static Supplier<String> redissonAtomicLong() {
        RedissonCounters redisson = new RedissonCounters();
        redisson.open();
        return () -> Long.toString(redisson.base + redisson.counter.incrementAndGet());
    }

    @Benchmark
    public String redissonString(RedissonCounters redisson) {
        return Long.toString(redisson.base + redisson.generator.nextId());
    }

    @Benchmark
    public String cosIdDatedString(CosId cosId) {
        return cosId.dated.generateAsString();
    }

    @Benchmark
    public String cosIdPrefixedString(CosId cosId) {
        return cosId.prefixed.generateAsString();
    }

    @Benchmark
    public long cosIdDailyCounter(CosId cosId) {
        return cosId.daily.generate();
    }

    @Benchmark
    public long cosIdUndatedLong(CosId cosId) {
        return cosId.undated.generate();
    }

    @Benchmark
    public long atomicAdd(Limit limit) {
        return limit.counter.incrementAndGet();
    }
}
