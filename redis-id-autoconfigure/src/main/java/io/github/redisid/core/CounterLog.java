package io.github.redisid.core;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdExhaustedException;
import io.github.redisid.RedisIdGenerator;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Tells people what happens to one table's counter: jumps, possible repeats, and a day that runs out. */
final class CounterLog {

    private static final Log LOG = LogFactory.getLog(RedisIdGenerator.class);

    private final TableSettings table;
    private final IdLayout layout;
    private final Context context;
    private final AtomicLong jumps = new AtomicLong();
    private final AtomicLong lateJumps = new AtomicLong();
    private final AtomicReference<String> lastDayWarnedOf = new AtomicReference<>("");
    private volatile boolean withoutInfo;

    CounterLog(TableSettings table, IdLayout layout, Context context) {
        this.table = table;
        this.layout = layout;
        this.context = context;
    }

    long jumps() {
        return jumps.get();
    }

    long lateJumps() {
        return lateJumps.get();
    }

    boolean withoutInfo() {
        return withoutInfo;
    }

    void note(Place place, Facts.Snapshot known, Reply reply) {
        withoutInfo = context.settings().recovery() && !reply.hasReplid();
        Period period = place.period();
        if (reply.jump() != null) {
            noteJump(period, reply.jump(), known);
        }
        double used = layout.usedShare(place.counter());
        if (used >= TableStatus.NEARLY_EXHAUSTED
                && !lastDayWarnedOf.getAndSet(period.field()).equals(period.field())) {
            LOG.warn(Text.format(
                    "Table %s has used %.0f%% of the numbers of %s. %s",
                    table.name(), Math.floor(used * 100), day(period), allowMore()));
        }
    }

    private void noteJump(Period period, Jump jump, Facts.Snapshot known) {
        jumps.incrementAndGet();
        // A jump is reported in whole units.
        long lastRepeated = jump.from() == 0 ? 0 : Math.min(jump.from() + layout.unit() - 1, known.high());
        long firstRepeated = jump.repeatedAbove().orElse(lastRepeated) + 1;
        if (firstRepeated <= lastRepeated) {
            lateJumps.incrementAndGet();
            LOG.error(Text.format(
                    "Table %s may have issued IDs twice, from %s to %s: Redis lost writes, and its counter ran on before"
                            + " anyone noticed. Check that range for duplicates. It has now jumped to %s. To close this"
                            + " gap, set redis-id.recovery.assume-used=true, or keep redis-id.recovery.state-dir on a volume.",
                    table.name(), id(period, firstRepeated, 0), id(period, lastRepeated, 9), describe(jump.to())));
            return;
        }
        boolean assumed = jump.cause() == Jump.Cause.HASH_GONE && !known.seen();
        LOG.warn(Text.format(
                "Table %s jumped from %s to %s%s because %s. That is safe: the gap covers every number that may have been issued. %s",
                table.name(),
                describe(jump.from()),
                describe(jump.to()),
                layout instanceof DailyLayout ? " on " + day(period) : "",
                assumed
                        ? "Redis has no record of it, and redis-id.recovery.assume-used counts that as a loss"
                        : jump.cause().noticed,
                assumed
                        ? "In tests, leave that setting out to start from 1."
                        : "In tests, set redis-id.recovery.enabled=false to start from 1, or delete this with Redis's data: "
                                + context.state().file()));
    }

    private String id(Period period, long counter, int randomDigit) {
        return table.prefix() + (layout instanceof MillisLayout ? counter * 10 + randomDigit : period.base() + counter);
    }

    private String describe(long counter) {
        return layout instanceof MillisLayout
                ? Instant.ofEpochMilli(counter / MillisLayout.SEQUENCES).toString()
                : Text.format("%,d", counter);
    }

    long numbersLeft(Reservation refused) {
        return Math.max(0, refused.period().base() + capacity() - refused.last());
    }

    RedisIdExhaustedException exhausted(Period period, long left, int count) {
        String state = left == 0
                ? Text.format("has used all %,d numbers of %s", capacity(), day(period))
                : Text.format("has %,d numbers left for %s, too few for a batch of %,d", left, day(period), count);
        return new RedisIdExhaustedException(Text.format(
                "Table %s %s. It starts again at midnight (%s). %s",
                table.name(), state, context.settings().zone(), allowMore()));
    }

    RedisIdException pruned(Period period) {
        return new RedisIdException(Text.format(
                "Table %s cannot issue IDs for %s: the cleaner has removed that day, so they might repeat."
                        + " Correct this instance's clock, which is days behind the others.",
                table.name(), day(period)));
    }

    private long capacity() {
        return ((DailyLayout) layout).capacity();
    }

    private String allowMore() {
        return Text.format(
                "To allow more, raise its digits (now %d, at most 11) under redis-id.tables; a rolling deploy is safe.",
                table.digits());
    }

    private LocalDate day(Period period) {
        return LocalDate.parse(period.field(), DateTimeFormatter.BASIC_ISO_DATE);
    }
}
