package io.github.redisid.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.redisid.RedisIdCleaner;
import io.github.redisid.RedisIdGenerator;
import java.util.stream.IntStream;

/** What JMH does not measure: the cost of many tables, and the cleaner among foreign keys. */
final class Scale {

    private static final int IDLE_SECONDS = 6;
    private static final int FOREIGN_KEYS = 1_000_000;

    private Scale() {}

    static void write(Page page) throws InterruptedException {
        page.table(
                "Many tables",
                "Tables",
                "First use of all",
                "Heap",
                "Our threads",
                "Idle scripts/s",
                "Idle Redis CPU",
                "Cleaner, beside a million other keys");
        // The first round only loads classes.
        measure(100);
        for (int tables : new int[] {1, 10_000, 50_000}) {
            page.row(measure(tables));
        }
    }

    private static String[] measure(int tables) throws InterruptedException {
        try (var context = App.startWithStarter("redis-id.cleaner.cron=-")) {
            RedisIdGenerator ids = context.getBean(RedisIdGenerator.class);
            ids.nextId();
            long heapBefore = usedHeap();
            long start = System.nanoTime();
            IntStream.range(1, tables).forEach(i -> ids.nextId("TABLE_" + i));
            double firstUse = (double) (System.nanoTime() - start);

            SECONDS.sleep(2);
            long heap = usedHeap() - heapBefore;
            long scripts = Server.scripts();
            double cpu = Server.cpuSeconds();
            SECONDS.sleep(IDLE_SECONDS);
            double scriptsPerSecond = (Server.scripts() - scripts) / (double) IDLE_SECONDS;
            double cpuShare = (Server.cpuSeconds() - cpu) / IDLE_SECONDS;
            long threads = ourThreads();

            Server.ask(redis -> redis.eval(
                    "for i = 1, ARGV[1] do redis.call('SET', 'foreign:' .. i, i) end",
                    0,
                    Integer.toString(FOREIGN_KEYS)));
            start = System.nanoTime();
            context.getBean(RedisIdCleaner.class).deleteOldDays();
            double cleaning = (double) (System.nanoTime() - start);

            return new String[] {
                Page.format("%,d", tables),
                tables == 1 ? "" : Page.time(firstUse),
                Page.format("%.1f MB", Math.max(0, heap) / 1e6),
                Long.toString(threads),
                Page.format("%.0f", scriptsPerSecond),
                Page.format("%.1f%%", cpuShare * 100),
                Page.time(cleaning)
            };
        }
    }

    static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    static long ourThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("redis-id"))
                .count();
    }
}
