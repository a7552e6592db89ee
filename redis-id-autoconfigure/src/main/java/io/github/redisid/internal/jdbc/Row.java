package io.github.redisid.internal.jdbc;

import io.github.redisid.RedisIdLedger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key as it is stored. Only the hash identifies the row, so no collation can merge two counters. The names are for
 * people to read, and are ASCII so that every character set can hold them.
 */
record Row(
        String hash,
        String table,
        String period,
        String scope,
        @Nullable LocalDate lastDay) {

    static Row of(RedisIdLedger.Key key) {
        return new Row(
                hash(key),
                readable(key.table(), 255),
                readable(key.period(), 40),
                readable(key.scope(), 1100),
                key.lastDay());
    }

    /** Hashes UTF-16 units, because encoding as UTF-8 would turn every unpaired surrogate into the same "?". */
    private static String hash(RedisIdLedger.Key key) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (String part : List.of(key.table(), key.period(), key.scope())) {
                ByteBuffer bytes = ByteBuffer.allocate(4 + 2 * part.length());
                bytes.putInt(part.length()).asCharBuffer().put(part);
                digest.update(bytes.rewind());
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String readable(String text, int width) {
        StringBuilder ascii = new StringBuilder();
        text.chars().forEach(c -> ascii.append(c >= ' ' && c <= '~' ? Character.toString(c) : "\\u%04x".formatted(c)));
        return ascii.substring(0, Math.min(width, ascii.length()));
    }
}
