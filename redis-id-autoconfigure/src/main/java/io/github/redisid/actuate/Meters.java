package io.github.redisid.actuate;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.redisid.core.Engine;
import io.github.redisid.core.TableStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** The meters. Counts are read when they are published, so callers pay nothing for them. */
final class Meters implements MeterBinder {

    private static final int MAX_TABLE_TAGS = 100;
    private static final String OTHER_TABLES = "(other)";

    private final Engine engine;

    Meters(Engine engine) {
        this.engine = engine;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Timer reservations = Timer.builder("redis.id.reservations")
                .description("Round trips to Redis that reserved numbers")
                .register(registry);
        engine.onReservation(nanos -> reservations.record(nanos, NANOSECONDS));

        // Meters hold their source weakly; the engine keeps this map alive, and calls the listener one table at a time.
        Map<String, Group> groupsByTag = new HashMap<>();
        engine.onEachTable(table -> {
            String name = table.get().name();
            String tag = groupsByTag.size() < MAX_TABLE_TAGS || groupsByTag.containsKey(name) ? name : OTHER_TABLES;
            groupsByTag
                    .computeIfAbsent(tag, unused -> new Group(registry, tag))
                    .tables
                    .add(table);
        });
    }

    /** The tables that share one tag. */
    private static final class Group {
        final Queue<Supplier<TableStatus>> tables = new ConcurrentLinkedQueue<>();
        private final MeterRegistry registry;
        private final String tag;

        Group(MeterRegistry registry, String tag) {
            this.registry = registry;
            this.tag = tag;
            count("issued", "IDs handed out", TableStatus::issued);
            count("failures", "Calls that gave no ID", TableStatus::timeouts, "reason", "timeout");
            count("failures", "Calls that gave no ID", TableStatus::exhaustions, "reason", "exhausted");
            count("failures", "Calls that gave no ID", TableStatus::otherFailures, "reason", "other");
            count(
                    "jumps",
                    "Jumps past a possible loss",
                    status -> status.jumps() - status.lateJumps(),
                    "late",
                    "false");
            count("jumps", "Jumps past a possible loss", TableStatus::lateJumps, "late", "true");
            Gauge.builder(
                            "redis.id.used",
                            tables,
                            all -> all.stream()
                                    .mapToDouble(table -> table.get().usedShare())
                                    .max()
                                    .orElse(0))
                    .description("Share of today's numbers that is used, from 0 to 1")
                    .tag("table", tag)
                    .register(registry);
        }

        private void count(String name, String description, ToLongFunction<TableStatus> value, String... tags) {
            FunctionCounter.builder(
                            "redis.id." + name,
                            tables,
                            all -> all.stream()
                                    .map(Supplier::get)
                                    .mapToLong(value)
                                    .sum())
                    .description(description)
                    .tag("table", tag)
                    .tags(tags)
                    .register(registry);
        }
    }
}
