package io.github.redisid.core;

import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ClassUtils;

/**
 * The way to the application's Redis. No method blocks. A link never touches a connection that is bound to the calling
 * thread, so the caller's transaction or pipeline stays as it was.
 */
interface Link {

    static Link to(RedisConnectionFactory factory) {
        if (ClassUtils.isPresent("io.lettuce.core.RedisClient", Link.class.getClassLoader())
                && factory instanceof LettuceConnectionFactory lettuce
                && Lettuce.clientKnowsAddress(lettuce)) {
            return lettuce.isClusterAware() ? new LettuceClusterLink(lettuce) : new LettuceLink(lettuce);
        }
        return new BlockingLink(factory);
    }

    /** Sends the command and, unless Redis stays silent, completes it. */
    void send(Command command);

    /**
     * A positive number that changes whenever the connection that serves this key breaks, after which another server
     * may be answering.
     */
    long session(byte[] key);

    /** Reports that a command sent in that session went unanswered, or reached a server that is no longer primary. */
    void distrust(byte[] key, long session);

    /** Releases any connection. A later command opens a new one. */
    void disconnect();
}
