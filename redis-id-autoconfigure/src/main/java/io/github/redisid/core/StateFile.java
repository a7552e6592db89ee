package io.github.redisid.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.DigestUtils;

/**
 * The file in which instances on one host keep their facts about one Redis and key prefix. Each write merges with what
 * is there and replaces the file in one step, so processes may share it.
 */
final class StateFile {

    private static final String HEADER = "redis-id state 1";
    private static final String FOOTER = "end";
    private static final Duration ABANDONED_AFTER = Duration.ofDays(3);
    private static final Pattern LINE =
            Pattern.compile("(\\S+) (\\S+) (\\S+) (\\d{1,18}) (\\d{1,15}) (\\d{1,15}) (\\d{1,15})");

    /** A file lock keeps out other processes only. */
    private static final Object THIS_PROCESS = new Object();

    final Path path;

    /** The high of one counter of one table. */
    record Entry(String table, String shape, String field, High high) {}

    /** The entries that could be read, and whether that was all of them. */
    record Contents(List<Entry> entries, boolean whole) {}

    StateFile(Path folder, String redisAddress, String keyPrefix) {
        String name = DigestUtils.md5DigestAsHex((redisAddress + " " + keyPrefix).getBytes(UTF_8));
        this.path = folder.toAbsolutePath().normalize().resolve(name + ".state");
    }

    private StateFile(Path path) {
        this.path = path;
    }

    /** Removes the state files beside this one that hold nothing of use, such as those of tests on ever new ports. */
    void removeAbandoned(long now) throws IOException {
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(path.getParent(), "[0-9a-f]".repeat(32) + ".state")) {
            for (Path file : files) {
                StateFile other = new StateFile(file);
                if (Files.getLastModifiedTime(file).toMillis() < now - ABANDONED_AFTER.toMillis()
                        && other.read(now).entries.isEmpty()) {
                    Files.deleteIfExists(file);
                    Files.deleteIfExists(other.sibling(".lock"));
                }
            }
        }
    }

    Contents read(long now) throws IOException {
        if (!Files.exists(path)) {
            return new Contents(List.of(), true);
        }
        List<String> lines = new String(Files.readAllBytes(path), UTF_8).lines().toList();
        List<Entry> entries = lines.stream()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .map(StateFile::toEntry)
                .toList();
        boolean whole = lines.size() == entries.size() + 2
                && lines.get(0).equals(HEADER)
                && lines.get(lines.size() - 1).equals(FOOTER);
        return new Contents(
                entries.stream().filter(entry -> entry.high.keepUntil() > now).toList(), whole);
    }

    void merge(List<Entry> entries, long now) throws IOException {
        Files.createDirectories(Objects.requireNonNull(path.getParent()));
        synchronized (THIS_PROCESS) {
            try (FileChannel lock =
                    FileChannel.open(sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                Map<String, Entry> merged = new TreeMap<>();
                Stream.concat(read(now).entries.stream(), entries.stream())
                        .forEach(entry -> merged.merge(
                                entry.table + " " + entry.field,
                                entry,
                                (old, ours) -> new Entry(ours.table, ours.shape, ours.field, ours.high.max(old.high))));
                replaceWith(merged.values());
            }
        }
    }

    /** Synced before the rename, because a host that loses power is what the file is for. */
    private void replaceWith(Collection<Entry> entries) throws IOException {
        Path draft = sibling(".new");
        String text =
                entries.stream().map(StateFile::toLine).collect(Collectors.joining("", HEADER + "\n", FOOTER + "\n"));
        try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
            out.write(text.getBytes(UTF_8));
            out.getFD().sync();
        }
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    }

    private Path sibling(String suffix) {
        return path.resolveSibling(path.getFileName() + suffix);
    }

    private static String toLine(Entry entry) {
        High high = entry.high;
        return entry.table + " " + entry.shape + " " + entry.field + " " + high.counter() + " " + high.run() + " "
                + high.seenAt() + " " + high.keepUntil() + "\n";
    }

    private static Entry toEntry(Matcher line) {
        IntToLongFunction number = group -> Long.parseLong(line.group(group));
        High high =
                new High(number.applyAsLong(4), number.applyAsLong(5), number.applyAsLong(6), number.applyAsLong(7));
        return new Entry(line.group(1), line.group(2), line.group(3), high);
    }
}
