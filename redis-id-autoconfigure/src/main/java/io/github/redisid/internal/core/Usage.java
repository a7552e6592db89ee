package io.github.redisid.internal.core;

import io.github.redisid.RedisIdExhaustedException;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.internal.format.CounterPosition;
import io.github.redisid.internal.format.IdFormat;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.format.Reservation;
import io.github.redisid.internal.support.Text;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** How much of one table's period is used. Warns once when it runs low, and explains when it runs out. */
final class Usage {

    private static final Log LOG = LogFactory.getLog(RedisIdGenerator.class);

    private final String table;
    private final IdFormat format;
    private final ZoneId zone;
    private final Map<Period, Long> highest = new HashMap<>(4);
    private long keepUntil;

    Usage(String table, IdFormat format, ZoneId zone) {
        this.table = table;
        this.format = format;
        this.zone = zone;
    }

    synchronized void note(Reservation reply, long now) {
        Period period = reply.period();
        long before = highest(period);
        if (reply.last() <= before) {
            return;
        }
        if (before == 0) {
            highest.keySet().removeIf(old -> old.endsAt() <= now);
        }
        highest.put(period, reply.last());
        keepUntil = Math.max(keepUntil, format.keepUntil(new CounterPosition(period, reply.last())));
        double share = share(reply.last());
        if (share >= TableStatus.NEARLY_EXHAUSTED
                && share(before) < TableStatus.NEARLY_EXHAUSTED
                && period.endsAt() > now) {
            LOG.warn(Text.format(
                    "Table %s has used %.0f%% of the numbers of %s. %s",
                    table, Math.floor(share * 100), period.name(), allowMore()));
        }
    }

    synchronized long highest(Period period) {
        return highest.getOrDefault(period, 0L);
    }

    /** Whether the table has a counter that still matters. */
    synchronized boolean isRecent(long now) {
        return now < keepUntil;
    }

    double share(long counter) {
        return format.capacity() == Long.MAX_VALUE ? 0 : Math.min(1.0, (double) counter / format.capacity());
    }

    RedisIdExhaustedException exhausted(Period period, long left, int count) {
        String state = left == 0
                ? Text.format("has used all %,d numbers of %s", format.capacity(), period.name())
                : Text.format("has %,d numbers left for %s, too few for a batch of %,d", left, period.name(), count);
        return new RedisIdExhaustedException(
                Text.format("Table %s %s. It starts again at midnight (%s). %s", table, state, zone, allowMore()));
    }

    private String allowMore() {
        return Text.format(
                "To allow more, raise its digits (now %d, at most 11) under redis-id.tables; a rolling deploy is safe.",
                format.digits());
    }
}
