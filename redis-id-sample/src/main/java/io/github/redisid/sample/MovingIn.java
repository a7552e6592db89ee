package io.github.redisid.sample;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdGenerator;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.stereotype.Component;

/** Tells the ledger of orders from before ORDER moved to it, whose numbers it would repeat if Redis forgot them. */
@Component
class MovingIn implements ApplicationRunner {

    private final RedisIdGenerator ids;
    private final Orders orders;

    MovingIn(RedisIdGenerator ids, Orders orders) {
        this.ids = ids;
        this.orders = orders;
    }

    @Override
    public void run(ApplicationArguments arguments) {
        try {
            orders.findTopByOrderByNumberDesc().ifPresent(last -> ids.skipPast("ORDER", last.number));
        } catch (RedisIdException | IllegalArgumentException e) {
            // Neither a Redis that is down nor a very old order should keep the sample from starting.
            LoggerFactory.getLogger(MovingIn.class).warn("Could not skip past the last order: {}", e.getMessage());
        }
    }
}
