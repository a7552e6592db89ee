package io.github.redisid.internal.store;

import java.time.LocalDate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What the cleaner must ask of those who know the tables' settings.
 *
 * @param mayRetire whether a table may be retired once it has gone unused
 * @param needsOldDays whether a table keeps its days for as long as a date may be chosen
 * @param afterRedis removes what is old elsewhere, given today's date
 */
public record CleaningRules(
        Predicate<IndexEntry> mayRetire, Predicate<IndexEntry> needsOldDays, Consumer<LocalDate> afterRedis) {}
