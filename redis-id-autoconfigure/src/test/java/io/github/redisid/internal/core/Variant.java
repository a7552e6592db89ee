package io.github.redisid.internal.core;

import io.github.redisid.internal.settings.TableSettings;
import io.github.redisid.internal.settings.TableSettings.Layout;
import io.github.redisid.internal.settings.TableSettings.Mode;
import io.github.redisid.internal.settings.TableSettings.Strategy;
import java.util.stream.Stream;

/** Each layout in each mode. A variant's table has its name. */
enum Variant {
    DAILY_STRICT(Layout.DAILY, Mode.STRICT),
    DAILY_BUFFERED(Layout.DAILY, Mode.BUFFERED),
    MILLIS_STRICT(Layout.MILLIS, Mode.STRICT),
    MILLIS_BUFFERED(Layout.MILLIS, Mode.BUFFERED);

    private final Layout layout;
    private final Mode mode;

    Variant(Layout layout, Mode mode) {
        this.layout = layout;
        this.mode = mode;
    }

    static TableSettings[] tables() {
        return Stream.of(values()).map(variant -> variant.table(8)).toArray(TableSettings[]::new);
    }

    TableSettings table(int digits) {
        return new TableSettings(name(), "", layout, digits, mode, Strategy.JUMP);
    }

    boolean isDaily() {
        return layout == Layout.DAILY;
    }

    boolean isStrict() {
        return mode == Mode.STRICT;
    }

    String key() {
        return "DISTRIBUTE_ID:" + name();
    }

    /** The part of an ID that must be unique. */
    long number(long id) {
        return isDaily() ? id : id / 10;
    }
}
