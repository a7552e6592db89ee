package io.github.redisid.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.redisid.internal.settings.TableSettings;
import java.net.URLEncoder;

/**
 * The names of the keys. Only tables match {@code <key-prefix>:*}, because hand-written cleaners expect nothing else there.
 *
 * @param prefix ends in a colon
 */
public record Keys(String prefix) {

    public String table(String name) {
        return prefix + name;
    }

    /** Each scope and period has a key, so that it can expire. No character of a scope can choose a Cluster slot. */
    public String scoped(String table, String field, String scope) {
        return besideTables("scope:") + TableSettings.fold(table) + "|" + field + "|" + URLEncoder.encode(scope, UTF_8);
    }

    String tablePattern() {
        return prefix.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + "*";
    }

    public String index() {
        return besideTables("tables");
    }

    String lockRegistry() {
        return besideTables("lock");
    }

    String time() {
        return besideTables("time");
    }

    private String besideTables(String name) {
        return prefix.substring(0, prefix.length() - 1) + "." + name;
    }
}
