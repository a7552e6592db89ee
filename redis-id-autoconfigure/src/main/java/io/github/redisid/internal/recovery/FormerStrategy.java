package io.github.redisid.internal.recovery;

import io.github.redisid.internal.format.IdFormat;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.format.Reservation;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The strategy that a table may have had until now. Redis may have lost writes since that strategy last looked. */
public interface FormerStrategy {

    /** The highest number that this host saved under it, for each period: for this Redis, or for any. */
    Map<Period, Long> savedHighs(String table, IdFormat format, boolean anyRedis);

    /** Lets it mend such a loss, and says where the counter then stands. It does not go on watching the table. */
    CompletableFuture<Reservation> lookOnce(String table, IdFormat format, Period period);
}
