package io.github.redisid.benchmarks;

import java.util.Collection;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ScalarResult;

/** Adds the JVM's CPU time and Redis's script runs, per operation, to a result. */
public class Costs implements InternalProfiler {

    static final String CPU = "cpu";
    static final String SCRIPTS = "scripts";

    private long cpuBefore;
    private long scriptsBefore;

    @Override
    public String getDescription() {
        return "CPU time and scripts per operation";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        scriptsBefore = Server.scripts();
        cpuBefore = cpuNanos();
    }

    @Override
    public Collection<? extends Result<?>> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        double operations = result.getMetadata().getAllOps();
        return List.of(
                new ScalarResult(CPU, (cpuNanos() - cpuBefore) / operations, "ns/op", AggregationPolicy.AVG),
                new ScalarResult(
                        SCRIPTS, (Server.scripts() - scriptsBefore) / operations, "1/op", AggregationPolicy.AVG));
    }

    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
