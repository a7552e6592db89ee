package io.github.redisid.core;

import java.util.OptionalLong;

/**
 * The script moved a counter past whatever may have been issued before Redis lost writes.
 *
 * @param repeatedAbove present when someone had already counted on from there before the loss was noticed
 */
record Jump(Cause cause, long from, long to, OptionalLong repeatedAbove) {

    enum Cause {
        RESTARTED("the counter was started again below numbers that this instance has seen"),
        OTHER_SERVER("Redis has restarted or failed over, or the table has moved to another node"),
        HASH_GONE("the table's hash was flushed, deleted or evicted"),
        BEHIND("the counter is below a number that this instance has seen"),
        RECONNECTED("the connection broke, and without INFO that cannot be told from a failover"),
        EARLIER_LOSS("Redis may have lost writes earlier in this counter's day");

        final String noticed;

        Cause(String noticed) {
            this.noticed = noticed;
        }
    }
}
