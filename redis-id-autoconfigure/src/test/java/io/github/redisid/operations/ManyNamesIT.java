package io.github.redisid.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import io.github.redisid.internal.core.Engine;
import io.github.redisid.support.App;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Oracle;
import io.github.redisid.support.Server;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The most unlisted names that one key prefix allows, through the bean and with default timing. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class ManyNamesIT {

    private static final int NAMES = 50_000;

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private final Server redis = lab.redis();
    private final Oracle oracle = new Oracle();

    @Test
    void listedTablesStillWorkALossLogsOneLineAndANewcomerRepeatsNothing() {
        App app = App.on(redis, lab).start();
        App newcomer = App.on(redis, lab).start();
        lab.inParallel(
                16,
                thread -> IntStream.range(0, NAMES / 16)
                        .mapToLong(i -> oracle.draw(app, "T" + (i * 16 + thread), 2))
                        .sum());

        assertThatIllegalArgumentException().isThrownBy(() -> newcomer.ids.nextId("ONE_MORE"));
        assertThat(app.nextCounter("COMMON")).isEqualTo(1);
        try (App other = App.on(redis, lab).with("redis-id.tables", "LISTED").start()) {
            assertThat(other.nextCounter("LISTED")).isEqualTo(1);
        }

        redis.call("SAVE");
        redis.restart();
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> app.context.getBean(Engine.class).tables().stream().allMatch(table -> table.jumps() == 1));
        assertThat(logs.warnings()).hasSize(1);

        IntStream.range(0, 500).forEach(i -> oracle.draw(app, "T" + i * 100, 2));
        redis.call("FLUSHALL");
        IntStream.range(0, 500).forEach(i -> oracle.draw(newcomer, "T" + i * 100, 2));
        assertThat(logs.errors()).isEmpty();
    }
}
