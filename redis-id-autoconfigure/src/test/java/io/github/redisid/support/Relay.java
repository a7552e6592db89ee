package io.github.redisid.support;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands between a client and a test's server, to lose or hold back replies. */
public final class Relay implements AutoCloseable {

    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicBoolean loseNextReply = new AtomicBoolean();
    private final AtomicInteger heldReplies = new AtomicInteger();
    private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

    public Relay(Server server) throws IOException {
        listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket redis = new Socket(InetAddress.getLoopbackAddress(), server.port());
                sockets.addAll(List.of(client, redis));
                threads.submit(() -> copy(client, redis, false));
                threads.submit(() -> copy(redis, client, true));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Redis runs the next command, and the connection breaks in place of the reply. */
    public void loseNextReply() {
        loseNextReply.set(true);
    }

    public void holdReplies() {
        heldReplies.set(0);
        gate = new CompletableFuture<>();
    }

    public void awaitHeldReply() {
        await().until(() -> heldReplies.get() > 0);
    }

    public void releaseReplies() {
        gate.complete(null);
    }

    private long copy(Socket from, Socket to, boolean replies) throws IOException {
        long copied = 0;
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[1 << 16];
            for (int n = from.getInputStream().read(bytes);
                    n > 0;
                    n = from.getInputStream().read(bytes)) {
                if (replies) {
                    if (loseNextReply.getAndSet(false)) {
                        break;
                    }
                    CompletableFuture<Void> current = gate;
                    heldReplies.addAndGet(current.isDone() ? 0 : 1);
                    current.join();
                }
                to.getOutputStream().write(bytes, 0, n);
                copied += n;
            }
        }
        return copied;
    }

    @Override
    public void close() throws IOException {
        releaseReplies();
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdown();
    }
}
