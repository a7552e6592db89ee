package io.github.redisid.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.redisid.internal.support.Threads;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * A connection of our own, opened from the application's Lettuce client with all of its settings. It waits behind nobody's
 * commands, and is replaced the moment it breaks or stays silent. The shared one would back off for up to 30 seconds, and
 * queue commands without limit meanwhile.
 */
final class LettuceExecutor implements ScriptExecutor {

    private static final long PAUSE_AFTER_FAILURE = MILLISECONDS.toNanos(100);

    /**
     * An attempt on a frozen server hangs for a minute, while its name may long have moved, so a new attempt joins it after
     * this long. None is interrupted, which would leak its socket.
     */
    private static final long PAUSE_WHILE_HANGING = SECONDS.toNanos(4);

    private static final int MAX_ATTEMPTS = 20;

    private final Executor threads = Threads.onDemand("connect", MAX_ATTEMPTS);
    private final Supplier<LettuceConnection> connect;
    private final Set<ScriptCall> unanswered = new LinkedHashSet<>();
    private @Nullable LettuceConnection connection;
    private @Nullable Throwable lastFailure;
    private long nextAttempt = System.nanoTime();
    private int disconnects;

    LettuceExecutor(Supplier<LettuceConnection> connect) {
        this.connect = connect;
    }

    static LettuceExecutor toPrimary(LettuceConnectionFactory factory) {
        return new LettuceExecutor(() -> {
            var connection = ((RedisClient) factory.getRequiredNativeClient()).connect(ByteArrayCodec.INSTANCE);
            return new LettuceConnection(connection, connection, connection.async());
        });
    }

    @Override
    public void send(ScriptCall call) {
        LettuceConnection open;
        synchronized (this) {
            open = connection;
            if (open == null) {
                connectIfDue();
            }
            unanswered.add(call);
        }
        call.whenComplete((reply, failure) -> finished(call, open, failure));
        if (open != null) {
            open.run(call);
        }
    }

    private void finished(ScriptCall call, @Nullable LettuceConnection sentOn, @Nullable Throwable failure) {
        synchronized (this) {
            unanswered.remove(call);
        }
        if (failure != null && sentOn != null && RedisError.of(failure) == RedisError.BROKEN) {
            drop(sentOn);
        }
    }

    /** After a failed attempt, calls fail with its reason until one succeeds: waiting would hide that reason. */
    private synchronized void connectIfDue() {
        if (System.nanoTime() - nextAttempt >= 0) {
            nextAttempt = System.nanoTime() + PAUSE_WHILE_HANGING;
            int startedAfter = disconnects;
            threads.execute(() -> connect(startedAfter));
        }
        if (lastFailure != null) {
            throw new CompletionException(lastFailure);
        }
    }

    private void connect(int startedAfter) {
        LettuceConnection opened;
        try {
            opened = connect.get();
        } catch (RuntimeException | LinkageError e) {
            failedToConnect(startedAfter, e).forEach(call -> call.completeExceptionally(e));
            return;
        }
        List<ScriptCall> waiting;
        synchronized (this) {
            if (!isWanted(startedAfter)) {
                opened.close();
                return;
            }
            connection = opened;
            lastFailure = null;
            waiting = List.copyOf(unanswered);
        }
        opened.onBreak(() -> drop(opened));
        waiting.forEach(opened::run);
    }

    private synchronized List<ScriptCall> failedToConnect(int startedAfter, Throwable failure) {
        if (!isWanted(startedAfter)) {
            return List.of();
        }
        lastFailure = failure;
        nextAttempt = System.nanoTime() + PAUSE_AFTER_FAILURE;
        return List.copyOf(unanswered);
    }

    private boolean isWanted(int startedAfter) {
        return connection == null && startedAfter == disconnects;
    }

    @Override
    public void disconnect() {
        drop(null);
    }

    /** Drops that connection if it is still in use, or with null whatever is open or opening. */
    private void drop(@Nullable LettuceConnection broken) {
        List<ScriptCall> stranded;
        synchronized (this) {
            if (broken != null && broken != connection) {
                return;
            }
            if (connection != null) {
                connection.close();
            }
            connection = null;
            lastFailure = null;
            nextAttempt = System.nanoTime();
            disconnects++;
            stranded = List.copyOf(unanswered);
        }
        // Lettuce never completes a command that is written just as its connection closes.
        stranded.forEach(call -> call.completeExceptionally(new RedisConnectionException("The connection was closed")));
    }
}
