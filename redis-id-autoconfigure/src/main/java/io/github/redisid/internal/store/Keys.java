package io.github.redisid.internal.store;

/**
 * The names of the keys. Only tables match {@code <key-prefix>:*}, because hand-written cleaners expect nothing else there.
 *
 * @param prefix ends in a colon
 */
public record Keys(String prefix) {

    public String table(String name) {
        return prefix + name;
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
