package io.github.redisid.support;

import static org.awaitility.Awaitility.await;

import io.github.redisid.local.LocalRedis;

/** A Sentinel that watches a primary with one replica. */
public final class Sentinel {

    public static final String NAME = "ids";

    public final Server primary;
    public final Server replica;

    private final Server sentinel;

    public Sentinel(Lab lab) {
        primary = lab.primary();
        replica = lab.replicaOf(primary);
        sentinel = lab.redis("--sentinel");
        sentinel.call("SENTINEL", "MONITOR", NAME, LocalRedis.HOST, primary.port(), 1);
        await().until(() -> sentinel.text("SENTINEL", "REPLICAS", NAME).contains("master-link-status, ok"));
    }

    public String address() {
        return sentinel.address();
    }

    public App.Host connect(App.Host host) {
        return host.with("spring.data.redis.sentinel.master", NAME, "spring.data.redis.sentinel.nodes", address());
    }

    /** Until this is called, a primary must be silent for 30 seconds to count as down. */
    public void loseItsPatience() {
        sentinel.call("SENTINEL", "SET", NAME, "down-after-milliseconds", 1000);
    }

    public void startFailover() {
        sentinel.call("SENTINEL", "FAILOVER", NAME);
    }

    /** Sentinel can then never demote the old primary, which it would do after about ten seconds. */
    public void letTheOldPrimaryServeOn() {
        primary.call("ACL", "SETUSER", "default", "-slaveof", "-replicaof");
    }

    public void awaitPromotion() {
        await().until(() ->
                sentinel.text("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME).contains(Integer.toString(replica.port())));
    }
}
