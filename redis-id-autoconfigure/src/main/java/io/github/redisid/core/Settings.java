package io.github.redisid.core;

import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/**
 * The checked {@code redis-id.*} settings.
 *
 * @param keyPrefix ends in a colon
 * @param tables empty when any name may be used
 */
public record Settings(
        String keyPrefix,
        ZoneId zone,
        Duration timeout,
        List<TableSettings> tables,
        boolean recovery,
        boolean assumeUsed,
        Path stateDir) {

    /** The most tables under one key prefix. */
    public static final int MAX_TABLES = 50_000;
}
