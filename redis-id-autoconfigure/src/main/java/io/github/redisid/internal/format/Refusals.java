package io.github.redisid.internal.format;

import io.github.redisid.internal.support.Text;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The messages that all formats share. */
final class Refusals {

    private Refusals() {}

    static IllegalArgumentException notAnId(@Nullable String id, String table, RuntimeException cause, String form) {
        return new IllegalArgumentException(Text.format(
                "%s is not an ID of table %s: %s. Pass the whole ID as it was issued: %s.",
                Text.quote(id), table, cause.getMessage(), form));
    }

    static IllegalArgumentException dateWithoutMeaning(String table, LocalDate date, String cause) {
        return new IllegalArgumentException(
                Text.format("Table %s cannot take the date %s, because %s. Leave the date out.", table, date, cause));
    }
}
