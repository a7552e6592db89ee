package io.github.redisid.core;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One run of a script on one key, and its outcome. */
final class Command extends CompletableFuture<List<Object>> {

    final Script script;
    final byte[] key;
    final byte[][] arguments;

    Command(Script script, byte[] key, byte[][] arguments) {
        this.script = script;
        this.key = key;
        this.arguments = arguments;
    }

    /** Takes a step toward Redis, unless the command has timed out: numbers that nobody waits for would be a gap. */
    void attempt(Runnable step) {
        try {
            if (!isDone()) {
                step.run();
            }
        } catch (RuntimeException e) {
            completeExceptionally(e);
        }
    }

    void finish(@Nullable List<Object> reply, @Nullable Throwable failure) {
        if (failure == null) {
            complete(reply);
        } else {
            completeExceptionally(failure);
        }
    }
}
