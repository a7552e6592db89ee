package io.github.redisid.core;

import io.github.redisid.ParsedId;
import io.github.redisid.RedisIdGenerator;
import java.util.ArrayList;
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
        return nextId(Tables.COMMON);
    }

    @Override
    public String nextId(String name) {
        Table table = tables.get(name);
        return table.text.write(table.nextId());
    }

    @Override
    public long nextLongId(String name) {
        return tables.get(name).nextId();
    }

    @Override
    public List<String> nextIds(String name, int count) {
        long[] numbers = nextLongIds(name, count);
        IdText text = tables.get(name).text;
        List<String> ids = new ArrayList<>(count);
        for (long id : numbers) {
            ids.add(text.write(id));
        }
        return ids;
    }

    @Override
    public long[] nextLongIds(String name, int count) {
        if (count < 0 || count > MAX_BATCH) {
            throw new IllegalArgumentException(
                    Text.format("A batch of %,d IDs is out of range. Ask for 0 to %,d at a time.", count, MAX_BATCH));
        }
        return tables.get(name).nextIds(count);
    }

    @Override
    public CompletableFuture<String> nextIdAsync(String name) {
        return tables.get(name).nextIdAsync();
    }

    @Override
    public ParsedId parse(String name, String id) {
        return tables.textOf(name).read(id);
    }

    @Override
    public void skipPast(String name, String id) {
        tables.get(name).skipPast(id);
    }
}
