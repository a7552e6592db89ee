package io.github.redisid.entity;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class MarkedFieldTest {

    record Misspelt(
            @RedisId(value = "T", with = "warehuose") String number, String warehouse) {}

    record Zoned(@RedisId(value = "T", date = "shipped") String number, Instant shipped) {}

    @Test
    void aMisspeltFieldIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MarkedField.in(Misspelt.class))
                .withMessageContainingAll("Misspelt.number", "no field called \"warehuose\"");
    }

    @Test
    void aDateThatNeedsAZoneIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MarkedField.in(Zoned.class))
                .withMessageContainingAll("Zoned.number", "java.time.Instant", "LocalDate", "time zone");
    }
}
