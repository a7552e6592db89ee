package io.github.redisid.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisid.internal.core.Engine;
import io.github.redisid.support.App;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Oracle;
import io.github.redisid.support.Server;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under the ACL {@code -@dangerous} the script knows the server by its Lua interpreter. */
class WithoutInfoTest {

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    private final Server redis = lab.redis("--user", "app", "on", ">secret", "~*", "+@all", "-@dangerous");
    private final Oracle oracle = new Oracle();

    private App.Host host() {
        return App.on(redis, lab).asUser();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void aNewcomerNoticesARestartFromASnapshot(String client) {
        try (App before = host().start()) {
            oracle.draw(before, "ORDER", 300);
            redis.call("SAVE");
            oracle.draw(before, "ORDER", 200);
        }
        redis.restart();

        oracle.draw(host().with("spring.data.redis.client-type", client).start(), "ORDER", 500);

        assertThat(logs.warnings()).singleElement().asString().contains("another Redis process");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lettuce", "jedis"})
    void twoHundredDroppedConnectionsAreNoLoss(String client) {
        App app = host().with("spring.data.redis.client-type", client).start();

        for (int drop = 0; drop < 200; drop++) {
            oracle.draw(app, "ORDER", 1);
            redis.dropConnections();
        }

        assertThat(app.nextCounter("ORDER")).isBetween(201L, 1000L);
        assertThat(logs.warnings()).noneMatch(line -> line.contains("jumped"));
    }

    @Test
    void anIndexThatAnInstanceWithInfoHasMadeAnewIsNoSignOfSeveralInterpreters() {
        App app = host().start();
        oracle.draw(app, "ORDER", 1);

        redis.call("HDEL", "DISTRIBUTE_ID.tables", "process");

        await().until(() -> redis.hash("DISTRIBUTE_ID.tables").containsKey("process"));
        long scripts = redis.scripts();
        await().until(() -> redis.scripts() > scripts + 3);
        assertThat(app.context.getBean(Engine.class).weaknesses()).isEmpty();
    }

    @Test
    void instancesWithAndWithoutInfoShareATable() {
        List<App> fleet = List.of(host().start(), App.on(redis, lab).start());
        fleet.forEach(app -> oracle.draw(app, "ORDER", 1));
        fleet.forEach(app -> oracle.draw(app, "ORDER", 1));

        List<Long> counters = IntStream.range(0, 100)
                .mapToObj(i -> fleet.get(i % 2).nextCounter("ORDER"))
                .toList();

        assertThat(counters.get(99) - counters.get(0)).isEqualTo(99);
    }
}
