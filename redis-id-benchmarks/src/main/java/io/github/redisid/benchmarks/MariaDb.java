package io.github.redisid.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.github.redisid.local.LocalRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A MariaDB of the benchmarks' own, with its default of a synced write for each commit. */
final class MariaDb implements AutoCloseable {

    private static final int MOST_POLLS = 600;

    final String url;

    private final Process server;

    MariaDb(Path folder) throws IOException, InterruptedException {
        Path log = folder.resolve("mariadb.log");
        int port = LocalRedis.freePort();
        server = new ProcessBuilder(
                        "mariadbd",
                        "--no-defaults",
                        "--datadir=" + Files.createDirectory(folder.resolve("mariadb")),
                        "--user=" + System.getProperty("user.name"),
                        "--bind-address=" + LocalRedis.HOST,
                        "--port=" + port,
                        "--socket=" + folder.resolve("socket"),
                        "--skip-grant-tables")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        for (int poll = 0; !Files.readString(log).contains("ready for connections"); poll++) {
            if (poll == MOST_POLLS || !server.isAlive()) {
                server.destroyForcibly();
                throw new IllegalStateException("mariadbd did not start:\n" + Files.readString(log));
            }
            MILLISECONDS.sleep(50);
        }
        url = "jdbc:mariadb://" + LocalRedis.HOST + ":" + port + "/ids?user=root&createDatabaseIfNotExist=true";
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
    }
}
