package io.github.redisid.internal.client;

/**
 * One kind of Redis client. No method blocks, and none touches a connection that is bound to the calling thread, so the
 * caller's transaction or pipeline stays as it was.
 */
interface ScriptExecutor {

    /** Sends the call and, unless Redis stays silent, completes it. Keeps nothing of a call that has completed. */
    void send(ScriptCall call);

    /** Releases any connection. A later call opens a new one. */
    void disconnect();
}
