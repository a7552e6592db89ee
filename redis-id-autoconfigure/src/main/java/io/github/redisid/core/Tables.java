package io.github.redisid.core;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a table by name. Where no tables are listed any name makes one, and COMMON always does. */
final class Tables {

    static final String COMMON = "COMMON";

    private static final int MAX_NAMES_IN_MESSAGE = 30;

    private final Context context;
    private final IdLayout defaultLayout;
    private final Map<String, String> listedByFoldedName = new LinkedHashMap<>();
    private final Map<String, Table> byFoldedName = new ConcurrentHashMap<>();
    /** Each spelling that callers have used: the only lookup on the fast path. */
    private final ConcurrentHashMap<String, Table> bySpelling = new ConcurrentHashMap<>();

    private final List<Consumer<Table>> listeners = new ArrayList<>();

    Tables(Context context) {
        this.context = context;
        this.defaultLayout =
                IdLayout.of(TableSettings.defaults(COMMON), context.settings().zone());
        for (TableSettings table : context.settings().tables()) {
            listedByFoldedName.put(TableSettings.fold(table.name()), table.name());
            add(table);
        }
    }

    Table get(@Nullable String name) {
        Table table = name == null ? null : bySpelling.get(name);
        return table != null ? table : resolve(TableSettings.checkName(name));
    }

    /** The way to read a table's IDs, which does not put the name in use. */
    IdText textOf(@Nullable String name) {
        Table table = name == null ? null : bySpelling.get(name);
        if (table != null) {
            return table.text;
        }
        String checked = TableSettings.checkName(name);
        table = byFoldedName.get(requireAllowed(checked));
        return table != null ? table.text : new IdText(TableSettings.defaults(checked), defaultLayout);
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
     * Takes on a table that another instance or an earlier run has used, so that the heartbeat covers it. One with another
     * shape is left to those who know its settings: a jump sized for other digits could use up its day.
     */
    synchronized void adopt(String name, String shape) {
        String folded = TableSettings.fold(name);
        if (!hasDefaults(folded)) {
            return;
        }
        Table table = byFoldedName.get(folded);
        boolean fits = shape.equals(defaultLayout.shape());
        if (fits && table == null && !isFull()) {
            add(TableSettings.defaults(name));
        } else if (!fits && table != null && !bySpelling.containsKey(table.settings.name())) {
            byFoldedName.remove(folded);
        }
    }

    void learnOf(IndexEntry entry) {
        adopt(entry.name(), entry.shape());
        Table table = byFoldedName.get(TableSettings.fold(entry.name()));
        if (table != null) {
            table.counter.claim.compareWith(entry);
        }
    }

    private synchronized Table resolve(String name) {
        String folded = requireAllowed(name);
        Table table = byFoldedName.get(folded);
        if (table == null) {
            if (isFull()) {
                throw new IllegalArgumentException(Text.format(
                        "Table %s cannot be added: %,d tables are in use, which is the limit. Use fewer names.",
                        name, Settings.MAX_TABLES));
            }
            table = add(TableSettings.defaults(folded.equals(COMMON) ? COMMON : name));
        } else if (hasDefaults(folded)
                && !folded.equals(COMMON)
                && !table.settings.name().equals(name)) {
            if (!table.counter.claim.isLost()) {
                throw Claim.otherSpelling(name, table.settings.name());
            }
            bySpelling.remove(table.settings.name());
            table = add(TableSettings.defaults(name));
        }
        bySpelling.put(table.settings.name(), table);
        // A long name has more spellings than memory has room for.
        if (bySpelling.size() < 2 * Settings.MAX_TABLES) {
            bySpelling.put(name, table);
        }
        return table;
    }

    /** Returns the folded name. */
    private String requireAllowed(String name) {
        String folded = TableSettings.fold(name);
        if (hasDefaults(folded) || listedByFoldedName.containsKey(folded)) {
            return folded;
        }
        List<String> known = Stream.concat(
                        Stream.of(COMMON).filter(this::hasDefaults), listedByFoldedName.values().stream())
                .toList();
        int shown = Math.min(known.size(), MAX_NAMES_IN_MESSAGE);
        throw new IllegalArgumentException(Text.format(
                "Table %s is not listed under redis-id.tables. Add it there, or use one of %s%s.",
                name,
                String.join(", ", known.subList(0, shown)),
                shown < known.size() ? " and " + (known.size() - shown) + " more" : ""));
    }

    /** Whether that name may be used without being listed, and is not. */
    private boolean hasDefaults(String folded) {
        return listedByFoldedName.isEmpty() || (folded.equals(COMMON) && !listedByFoldedName.containsKey(COMMON));
    }

    private Table add(TableSettings settings) {
        Table table = new Table(settings, context);
        byFoldedName.put(TableSettings.fold(settings.name()), table);
        listeners.forEach(listener -> listener.accept(table));
        return table;
    }

    private boolean isFull() {
        return byFoldedName.size() >= Settings.MAX_TABLES;
    }
}
