package io.github.redisid.core;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Lettuce's asynchronous commands to a single primary, named directly or by Sentinel. One connection is one session. */
final class LettuceLink implements Link {

    private final LettuceConnectionFactory factory;
    private final LettuceConnector<StatefulRedisConnection<byte[], byte[]>> connector =
            new LettuceConnector<>(this::connect);
    private final AtomicLong session = new AtomicLong(1);
    private final Set<Command> unanswered = ConcurrentHashMap.newKeySet();

    LettuceLink(LettuceConnectionFactory factory) {
        this.factory = factory;
    }

    private StatefulRedisConnection<byte[], byte[]> connect() {
        long opened;
        synchronized (this) {
            opened = session.get();
        }
        var connection = ((RedisClient) factory.getRequiredNativeClient()).connect(ByteArrayCodec.INSTANCE);
        Lettuce.onBreak(connection, () -> end(opened));
        return connection;
    }

    @Override
    public void send(Command command) {
        unanswered.add(command);
        command.whenComplete((reply, failure) -> unanswered.remove(command));
        Lettuce.whenOpen(connector.get(), command, connection -> Lettuce.run(command, connection.async()));
    }

    @Override
    public long session(byte[] key) {
        return session.get();
    }

    @Override
    public void distrust(byte[] key, long distrusted) {
        if (connector.ifConnected() != null) {
            end(distrusted);
        }
    }

    @Override
    public void disconnect() {
        end(session.get());
    }

    /**
     * Closing drops the commands that Lettuce would queue without limit. It comes first, so that no command of the next
     * session goes out on the old connection.
     */
    private void end(long ended) {
        List<Command> stranded;
        synchronized (this) {
            if (session.get() != ended) {
                return;
            }
            connector.close();
            stranded = List.copyOf(unanswered);
            session.incrementAndGet();
        }
        // Lettuce never completes a command that is written just as its connection closes.
        stranded.forEach(
                command -> command.completeExceptionally(new RedisConnectionException("The connection was closed")));
    }
}
