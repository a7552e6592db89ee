package io.github.redisid.local;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** One {@code redis-server} process on a loopback port. It ends with this JVM, however that ends. */
public final class LocalRedis implements AutoCloseable {

    public static final String HOST = "127.0.0.1";

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Pattern READY = Pattern.compile("Ready to accept connections|Sentinel ID is");
    private static final Pattern LOADING = Pattern.compile("Loading RDB produced by");
    private static final int CLUSTER_BUS_OFFSET = 10_000;
    private static final Queue<DatagramSocket> CLAIMS = new ConcurrentLinkedQueue<>();

    private final Path folder;
    private final int port;
    private final List<String> options;
    private volatile Process process;

    private LocalRedis(Path folder, int port, List<String> options) {
        this.folder = folder.toAbsolutePath();
        this.port = port;
        this.options = options;
        this.process = launch(READY, List.of());
    }

    /** Starts a server on a free port, with its files in {@code folder} and no persistence unless asked for. */
    public static LocalRedis start(Path folder, String... options) {
        return start(folder, freePort(), options);
    }

    /** Starts a server on the given port. The option {@code --sentinel} makes it a Sentinel. */
    public static LocalRedis start(Path folder, int port, String... options) {
        return new LocalRedis(folder, port, List.of(options));
    }

    /** A free port whose Cluster bus port is free too, both below those that systems give to outgoing connections. */
    public static int freePort() {
        return ThreadLocalRandom.current()
                .ints(1000, 12_000, 22_000)
                .filter(port -> isFree(port) && isFree(port + CLUSTER_BUS_OFFSET) && claim(port))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Found no free port on " + HOST));
    }

    /** Holds the UDP port of that number, so that no JVM chooses the port again while its server is starting or killed. */
    private static boolean claim(int port) {
        try {
            return CLAIMS.add(new DatagramSocket(port, InetAddress.getLoopbackAddress()));
        } catch (SocketException taken) {
            return false;
        }
    }

    public static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    public int port() {
        return port;
    }

    public long pid() {
        return process.pid();
    }

    public boolean isRunning() {
        return process.isAlive();
    }

    /** Ends the server as {@code kill -9} does, so that it saves nothing. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Kills the server if it runs, and starts it on the same port from whatever it had saved. */
    public void restart() {
        kill();
        process = launch(READY, List.of());
    }

    /** Like {@link #restart}, but returns while the server loads its snapshot, which takes that long per key. */
    public void restartSlowly(Duration perKey) {
        kill();
        String delay = Long.toString(perKey.toNanos() / 1000);
        process = launch(LOADING, List.of("--key-load-delay", delay));
    }

    /** Stops the server in an orderly way. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 10, SECONDS).join();
        kill();
    }

    private Process launch(Pattern awaited, List<String> extraOptions) {
        try {
            Files.createDirectories(folder);
            // Sentinel insists on a file that it can write to.
            Path config = Files.writeString(folder.resolve("redis.conf"), "");
            Path log = folder.resolve("redis.log");
            List<String> command = new ArrayList<>(List.of(RedisBinary.PATH, config.toString()));
            command.addAll(List.of("--bind", HOST, "--port", Integer.toString(port), "--save", ""));
            command.addAll(options);
            command.addAll(extraOptions);
            Process started = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            endWithThisJvm(started);
            awaitLine(started, log, awaited);
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException("Could not start " + RedisBinary.PATH, e);
        }
    }

    /** Reads the log rather than trying the port, where another server might answer. */
    private static void awaitLine(Process server, Path log, Pattern awaited) throws IOException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!awaited.matcher(Files.readString(log)).find()) {
            if (!server.isAlive() || System.nanoTime() - deadline > 0) {
                server.destroyForcibly();
                throw new IllegalStateException("redis-server did not start:\n" + Files.readString(log));
            }
            LockSupport.parkNanos(MILLISECONDS.toNanos(5));
        }
    }

    /** A shell waits on a pipe from this JVM, which closes even after {@code kill -9}, when no hook runs. */
    private static void endWithThisJvm(Process server) throws IOException {
        if (System.getProperty("os.name").startsWith("Windows")) {
            Runtime.getRuntime().addShutdownHook(new Thread(server::destroy));
            return;
        }
        Process guard =
                new ProcessBuilder("sh", "-c", "read _; kill $0; kill -CONT $0", Long.toString(server.pid())).start();
        server.onExit().thenRun(guard::destroyForcibly);
    }
}
