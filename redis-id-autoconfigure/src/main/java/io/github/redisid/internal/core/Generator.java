package io.github.redisid.internal.core;

import io.github.redisid.ParsedId;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.support.Text;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The {@link RedisIdGenerator} bean. */
final class Generator implements RedisIdGenerator {

    private static final int MAX_BATCH = 1_000_000;

    private final Tables tables;

    Generator(Tables tables) {
        this.tables = tables;
    }

    @Override
    public String nextId() {
        return nextId(TableSettings.COMMON);
    }

    @Override
    public String nextId(String table) {
        return tables.get(table).nextText();
    }

    @Override
    public long nextLongId(String table) {
        return tables.get(table).nextLong();
    }

    @Override
    public List<String> nextIds(String table, int count) {
        return tables.get(table).nextTexts(checkCount(count));
    }

    @Override
    public long[] nextLongIds(String table, int count) {
        return tables.get(table).nextLongs(checkCount(count));
    }

    private static int checkCount(int count) {
        if (count < 0 || count > MAX_BATCH) {
            throw new IllegalArgumentException(
                    Text.format("A batch of %,d IDs is out of range. Ask for 0 to %,d at a time.", count, MAX_BATCH));
        }
        return count;
    }

    @Override
    public CompletableFuture<String> nextIdAsync(String table) {
        return tables.get(table).nextTextAsync();
    }

    @Override
    public ParsedId parse(String table, String id) {
        return tables.formatOf(table).parse(id);
    }

    @Override
    public void skipPast(String table, String id) {
        tables.get(table).skipPast(id);
    }
}
