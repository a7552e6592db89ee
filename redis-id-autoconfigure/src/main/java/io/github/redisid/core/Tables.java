package io.github.redisid.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a table by name. Where no tables are listed, any name makes one. */
final class Tables {

    static final String COMMON = "COMMON";

    private static final int MAX_NAMES_IN_MESSAGE = 30;

    private final Context context;
    private final IdLayout defaultLayout;
    private final Map<String, TableSettings> listedByFoldedName = new LinkedHashMap<>();
    private final Map<String, Table> byFoldedName = new ConcurrentHashMap<>();
    /** Each spelling that callers have used: the only lookup on the fast path. */
    private final ConcurrentHashMap<String, Table> bySpelling = new ConcurrentHashMap<>();

    private final List<Consumer<Table>> listeners = new ArrayList<>();

    Tables(Context context) {
        this.context = context;
        this.defaultLayout =
                IdLayout.of(TableSettings.defaults(COMMON), context.settings().zone());
        listedByFoldedName.put(COMMON, TableSettings.defaults(COMMON));
        context.settings().tables().forEach(table -> listedByFoldedName.put(TableSettings.fold(table.name()), table));
        listedByFoldedName.forEach((folded, table) -> byFoldedName.put(folded, new Table(table, context)));
    }

    Table get(@Nullable String name) {
        Table table = name == null ? null : bySpelling.get(name);
        return table != null ? table : resolve(TableSettings.checkName(name));
    }

    /** The way to read a table's IDs, which does not put the name in use. */
    IdText textOf(@Nullable String name) {
        Table table = name == null ? null : bySpelling.get(name);
        if (table == null) {
            String checked = TableSettings.checkName(name);
            table = listed(checked);
            if (table == null) {
                return new IdText(TableSettings.defaults(checked), defaultLayout);
            }
        }
        return table.text;
    }

    /** Every table but those that have lost their name to another spelling. */
    List<Table> all() {
        return byFoldedName.values().stream()
                .filter(table -> !table.counter.claim.isLost())
                .toList();
    }

    /** Tells the listener of every table, now and later. */
    synchronized void onEach(Consumer<Table> listener) {
        listeners.add(listener);
        byFoldedName.values().stream()
                .sorted(Comparator.comparing(table -> table.settings.name()))
                .forEach(listener);
    }

    /**
     * Takes note of a table that another instance or an earlier run has used, so that the heartbeat covers it. One with
     * another shape is left to those who know its settings: a jump sized for other digits could use up its day.
     */
    synchronized void learnOf(IndexEntry entry) {
        String folded = TableSettings.fold(entry.name());
        Table table = byFoldedName.get(folded);
        if (table != null) {
            table.counter.claim.compareWith(entry);
        }
        if (!acceptsAnyName() || listedByFoldedName.containsKey(folded)) {
            return;
        }
        if (!entry.shape().equals(defaultLayout.shape())) {
            if (table != null && !bySpelling.containsKey(table.settings.name())) {
                byFoldedName.remove(folded);
            }
        } else if (table == null && !isFull()) {
            add(entry.name()).counter.claim.compareWith(entry);
        }
    }

    /** Like {@link #learnOf}, for a table in the state file, which says nothing about today's index. */
    synchronized void remember(String name, String shape) {
        if (acceptsAnyName()
                && shape.equals(defaultLayout.shape())
                && !byFoldedName.containsKey(TableSettings.fold(name))
                && !isFull()) {
            add(name);
        }
    }

    private synchronized Table resolve(String name) {
        Table table = listed(name);
        if (table == null) {
            table = unlisted(name);
        }
        // A long name has more spellings than memory has room for.
        if (table.settings.name().equals(name) || bySpelling.size() < Settings.MAX_TABLES) {
            bySpelling.put(name, table);
        }
        return table;
    }

    private @Nullable Table listed(String name) {
        String folded = TableSettings.fold(name);
        if (listedByFoldedName.containsKey(folded)) {
            return byFoldedName.get(folded);
        }
        if (acceptsAnyName()) {
            return null;
        }
        String known = listedByFoldedName.values().stream()
                .limit(MAX_NAMES_IN_MESSAGE)
                .map(TableSettings::name)
                .collect(Collectors.joining(", "));
        int more = listedByFoldedName.size() - MAX_NAMES_IN_MESSAGE;
        throw new IllegalArgumentException(Text.format(
                "Table %s is not listed under redis-id.tables. Add it there, or use one of %s%s.",
                name, known, more > 0 ? " and " + more + " more" : ""));
    }

    private Table unlisted(String name) {
        Table table = byFoldedName.get(TableSettings.fold(name));
        if (table == null && isFull()) {
            throw new IllegalArgumentException(Text.format(
                    "Table %s cannot be added: %,d tables are in use, which is the limit. Use fewer names.",
                    name, Settings.MAX_TABLES));
        }
        if (table != null && table.settings.name().equals(name)) {
            return table;
        }
        if (table != null && !table.counter.claim.isLost()) {
            throw Claim.otherSpelling(name, table.settings.name());
        }
        if (table != null) {
            bySpelling.remove(table.settings.name());
        }
        return add(name);
    }

    private Table add(String name) {
        Table table = new Table(TableSettings.defaults(name), context);
        byFoldedName.put(TableSettings.fold(name), table);
        listeners.forEach(listener -> listener.accept(table));
        return table;
    }

    private boolean acceptsAnyName() {
        return context.settings().tables().isEmpty();
    }

    /** COMMON does not count. */
    private boolean isFull() {
        return byFoldedName.size() > Settings.MAX_TABLES;
    }
}
