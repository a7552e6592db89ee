package io.github.redisid.internal.core;

import io.github.redisid.local.Relay;
import io.github.redisid.support.Lab;
import io.github.redisid.support.Logs;
import io.github.redisid.support.Server;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The base of tests that need one fresh server each. */
abstract class OnOneRedis {

    @RegisterExtension
    final Lab lab = new Lab();

    @RegisterExtension
    final Logs logs = new Logs();

    final Server redis = lab.redis();

    Setup setup() {
        return Setup.on(redis, lab);
    }

    Relay relay() throws IOException {
        return lab.closeLater(new Relay(redis.port(), Duration.ZERO));
    }
}
