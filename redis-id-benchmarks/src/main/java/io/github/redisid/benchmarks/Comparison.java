package io.github.redisid.benchmarks;

import static io.github.redisid.benchmarks.Jmh.median;
import static io.github.redisid.benchmarks.Jmh.ours;
import static io.github.redisid.benchmarks.Jmh.peer;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.util.Statistics;

/** The starter beside its peers, on the same work. */
final class Comparison {

    private static final Map<String, String> PEER_NAMES = Map.of(
            "cosIdPrefixedString", "CosId dated string with text",
            "redissonString", "Redisson RIdGenerator",
            "redissonLong", "Redisson RIdGenerator",
            "cosIdDatedString", "CosId dated string",
            "cosIdDailyCounter", "CosId daily counter",
            "cosIdUndatedLong", "CosId undated long");

    final Chart chart = new Chart();

    private final Page page;

    Comparison(Page page) {
        this.page = page;
    }

    void buffered() {
        page.table(
                "Buffered mode beside the peers", "Case", "redis-id", "Peers, and our ratio to each", "Bytes per ID");
        buffered("`nextId`", ours("nextId", "BUFFERED"), 1, "cosIdDatedString", "redissonString");
        // Redisson's RIdGenerator has hung under this load from eight threads.
        buffered("`nextId`", ours("nextId", "BUFFERED"), 8, "cosIdDatedString");
        buffered("pattern with text and a date", ours("nextId", "PATTERN"), 1, "cosIdPrefixedString");
        buffered("`nextLongId`", ours("nextLongId", "BUFFERED"), 1, "cosIdDailyCounter", "redissonLong");
        buffered("`nextLongId` of a kept series", ours("keptNextLongId", "BUFFERED"), 1, "cosIdUndatedLong");
        page.line("\nThe limit, a bare atomic add: "
                + Page.rate(median(peer("atomicAdd").throughput())) + " on 1 thread, "
                + Page.rate(median(peer("atomicAdd").threads(8).throughput())) + " on 8.");
    }

    private void buffered(String title, Jmh run, int threads, String... peers) {
        RunResult result = run.threads(threads).withAllocation().throughput();
        String bytes = Page.format("%.0f", Jmh.cost(result, "gc.alloc.rate.norm"));
        compare("buffered " + title + ", " + threadsText(threads), result, threads, bytes, peers);
    }

    private void compare(String title, RunResult ours, int threads, String cost, String... peers) {
        double rate = median(ours);
        Map<String, Double> rates = new LinkedHashMap<>(Map.of("redis-id", rate));
        List<String> cells = new ArrayList<>();
        for (String method : peers) {
            RunResult result = peer(method).threads(threads).throughput();
            String name = PEER_NAMES.getOrDefault(method, method);
            rates.put(name, median(result));
            cells.add(Page.format(
                    "%s %s %s: **%sx**",
                    name, Page.rate(median(result)), spread(result), Page.threeDigits(rate / median(result))));
        }
        page.row(title, Page.rate(rate) + " " + spread(ours), String.join("<br>", cells), cost);
        chart.add(title, rates);
    }

    private static String spread(RunResult result) {
        Statistics rates = result.getPrimaryResult().getStatistics();
        return Page.format("±%.0f%%", 100 * rates.getStandardDeviation() / rates.getMean());
    }

    static String threadsText(int threads) {
        return threads + (threads == 1 ? " thread" : " threads");
    }
}
