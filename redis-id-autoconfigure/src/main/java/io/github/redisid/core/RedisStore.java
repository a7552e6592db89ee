package io.github.redisid.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisid.RedisIdException;
import io.github.redisid.RedisIdTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;

/**
 * Owns the key names and the scripts. No method blocks, and every future ends within the timeout.
 *
 * <p>Only tables match {@code <key-prefix>:*}, because hand-written cleaners expect nothing else there. The index is
 * {@code <key-prefix>.tables} and the lock is {@code <key-prefix>.lock:cleaner}.
 */
final class RedisStore {

    private static final Script DAILY = Script.load("recovery.lua", "daily.lua");
    private static final Script MILLIS = Script.load("recovery.lua", "millis.lua");
    private static final Script CLAIM = Script.load("claim.lua");
    private static final Script INDEX = Script.load("index.lua");
    private static final Script PRUNE = Script.load("prune.lua");
    private static final Script TIME = Script.load("time.lua");

    /** Instances with fast clocks start on a day this long before its midnight. */
    private static final long OPENS_EARLY = Duration.ofMinutes(10).toMillis();

    private final Link link;
    private final Settings settings;
    private final Deadlines deadlines;
    private final byte[] indexKey;
    private volatile boolean closed;

    /** The index's entries as of a version. */
    record Index(String version, List<IndexEntry> entries) {}

    RedisStore(Link link, Settings settings, ScheduledExecutorService timer) {
        this.link = link;
        this.settings = settings;
        this.deadlines = new Deadlines(settings.timeout(), timer);
        this.indexKey = bytes(indexKey());
    }

    byte[] keyOf(String table) {
        return bytes(settings.keyPrefix() + table);
    }

    String tablePattern() {
        return settings.keyPrefix().replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*";
    }

    String indexKey() {
        return besideTables("tables");
    }

    String lockRegistryKey() {
        return besideTables("lock");
    }

    private String besideTables(String name) {
        return settings.keyPrefix().substring(0, settings.keyPrefix().length() - 1) + "." + name;
    }

    long session(byte[] key) {
        return link.session(key);
    }

    /** Raises the counter to {@code least} if it is lower, and then takes {@code count} numbers, or none. */
    CompletableFuture<Reply> reserve(
            byte[] key, IdLayout layout, Place least, long count, Facts.Snapshot facts, long now) {

        int digits = layout instanceof DailyLayout daily ? daily.digits() : 0;
        boolean isDaily = digits > 0;
        long unit = layout.unit();
        String field = least.period().field();
        return run(
                        isDaily ? DAILY : MILLIS,
                        key,
                        field,
                        field + (isDaily ? ":digits" : ":sequence"),
                        count,
                        least.counter() / unit,
                        isDaily ? least.period().startsAt() - OPENS_EARLY : 0,
                        now,
                        settings.recovery() ? 1 : 0,
                        facts.seen() || settings.assumeUsed() ? 1 : 0,
                        facts.reconnected() ? 1 : 0,
                        facts.high() / unit,
                        facts.high() % unit,
                        facts.run(),
                        facts.lastReply(),
                        digits)
                .thenApply(values -> toReply(key, values, unit));
    }

    private static Reply toReply(byte[] key, List<Object> values, long unit) {
        Reply.Status status = Reply.Status.valueOf(text(values.get(0)));
        if (status == Reply.Status.CORRUPT) {
            throw new RedisIdException(Text.format(
                    "Field %s of %s holds %s, which is not a whole number in its range. Nothing was changed."
                            + " Use HSET to restore it; a counter must be at least the highest number issued.",
                    text(values.get(1)), text(key), Text.quote(text(values.get(2)))));
        }
        if (values.size() == 1) {
            return new Reply(status, 0, 0, 0, 0, false, null);
        }
        long floor = number(values, 3) * unit;
        Jump jump = null;
        if (values.size() > 7) {
            OptionalLong repeatedAbove =
                    values.size() > 9 ? OptionalLong.of(number(values, 9) * unit) : OptionalLong.empty();
            jump = new Jump(Jump.Cause.valueOf(text(values.get(7))), number(values, 8) * unit, floor, repeatedAbove);
        }
        long counter = number(values, 1) * unit + number(values, 2);
        return new Reply(status, counter, floor, number(values, 4), number(values, 5), number(values, 6) == 1, jump);
    }

    /** Enters tables in the index. Returns the entry that stands for each, or none where the index is full. */
    CompletableFuture<List<Optional<IndexEntry>>> claim(List<IndexEntry> entries) {
        List<Object> arguments = new ArrayList<>(List.of(Settings.MAX_TABLES));
        for (IndexEntry entry : entries) {
            arguments.add(TableSettings.fold(entry.name()));
            arguments.add(entry.toText());
        }
        return run(CLAIM, indexKey, arguments.toArray())
                .thenApply(values -> entries(values).toList());
    }

    /** The index, without its entries if it still has the known version. */
    CompletableFuture<Index> readIndex(String knownVersion) {
        return run(INDEX, indexKey, knownVersion)
                .thenApply(values -> new Index(
                        text(values.get(0)),
                        entries(values).flatMap(Optional::stream).toList()));
    }

    private static Stream<Optional<IndexEntry>> entries(List<Object> values) {
        return values.stream().map(value -> IndexEntry.parse(text(value)));
    }

    /** Removes the days before the cutoff from one key, and returns how many. */
    CompletableFuture<Integer> prune(byte[] key, LocalDate cutoff) {
        return run(PRUNE, key, DailyLayout.fieldOf(cutoff)).thenApply(values -> (int) number(values, 0));
    }

    CompletableFuture<Instant> time() {
        return run(TIME, bytes(besideTables("time"))).thenApply(values -> Instant.ofEpochSecond(number(values, 0)));
    }

    void disconnect() {
        link.disconnect();
    }

    void close() {
        closed = true;
        disconnect();
    }

    private CompletableFuture<List<Object>> run(Script script, byte[] key, Object... arguments) {
        if (closed) {
            return CompletableFuture.failedFuture(new RedisIdException("redis-id has shut down with its application."));
        }
        byte[][] encoded = new byte[arguments.length][];
        Arrays.setAll(encoded, i -> bytes(arguments[i].toString()));
        Command command = new Command(script, key, encoded);
        long session = link.session(key);
        deadlines.watch(
                command,
                () -> new RedisIdTimeoutException(
                        "Redis did not answer within " + settings.timeout().toMillis() + " ms.", null));
        link.send(command);
        return command.exceptionally(failure -> {
            if (RedisError.of(failure) == RedisError.BROKEN) {
                link.distrust(key, session);
            }
            throw Failures.ofCommand(failure, text(key));
        });
    }

    private static long number(List<Object> values, int index) {
        return (Long) values.get(index);
    }

    private static String text(Object value) {
        return new String((byte[]) value, UTF_8);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
