package io.github.redisid.internal.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** Draws IDs of every variant, and fails the test at the first one that it has seen before. */
final class IssuedIds {

    /** More than a buffer holds after so few calls, so that every table has to ask Redis. */
    private static final int BATCH = 3000;

    private final Set<String> issued = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> highest = new HashMap<>();
    private boolean mustRise = true;

    /** For tests in which two primaries serve at once. */
    IssuedIds inAnyOrder() {
        mustRise = false;
        return this;
    }

    /**
     * Puts the millis tables five seconds ahead of the clock, as they are after a jump. Otherwise passing time alone would
     * keep them from repeating, and no test could tell whether their recovery works.
     */
    IssuedIds runAhead(Instance instance) {
        String ahead = System.currentTimeMillis() + 5000 + "000000";
        instance.ids().skipPast(Variant.MILLIS_STRICT.name(), ahead);
        instance.ids().skipPast(Variant.MILLIS_BUFFERED.name(), ahead);
        return this;
    }

    /** Lets each instance draw in turn. */
    IssuedIds draw(Instance... instances) {
        for (Instance instance : instances) {
            for (Variant variant : Variant.values()) {
                LongStream.generate(() -> instance.next(variant)).limit(10).forEach(id -> note(variant, id));
                long[] batch = instance.ids().nextLongIds(variant.name(), BATCH);
                String counter = variant + (variant.isDaily() ? " " + batch[0] / 100_000_000 : "");
                LongStream.of(batch).forEach(id -> note(variant, id));
                if (mustRise && variant.isStrict()) {
                    assertThat(batch[0]).as("%s rises", variant).isGreaterThan(highest.getOrDefault(counter, 0L));
                }
                highest.put(counter, batch[BATCH - 1]);
                LongStream.generate(() -> instance.next(variant)).limit(10).forEach(id -> note(variant, id));
            }
        }
        return this;
    }

    void note(Variant variant, long id) {
        if (!issued.add(variant + " " + variant.number(id))) {
            throw new AssertionError(variant + " repeated " + id);
        }
    }

    int size() {
        return issued.size();
    }
}
