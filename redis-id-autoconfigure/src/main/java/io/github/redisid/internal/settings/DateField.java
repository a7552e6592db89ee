package io.github.redisid.internal.settings;

import java.time.temporal.ChronoField;

/** The letters that a pattern's date may use: those with a fixed width and one meaning in every locale. */
public enum DateField {
    YEAR("yyyy", ChronoField.YEAR),
    SHORT_YEAR("yy", ChronoField.YEAR),
    MONTH("MM", ChronoField.MONTH_OF_YEAR),
    MONTH_NAME("MMM", ChronoField.MONTH_OF_YEAR),
    DAY("dd", ChronoField.DAY_OF_MONTH),
    DAY_OF_YEAR("DDD", ChronoField.DAY_OF_YEAR),
    HOUR("HH", ChronoField.HOUR_OF_DAY),
    MINUTE("mm", ChronoField.MINUTE_OF_HOUR),
    SECOND("ss", ChronoField.SECOND_OF_MINUTE),
    MILLISECOND("SSS", ChronoField.MILLI_OF_SECOND);

    public final String letters;
    public final ChronoField unit;

    DateField(String letters, ChronoField unit) {
        this.letters = letters;
        this.unit = unit;
    }
}
