package io.github.redisid.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FactsTest {

    private static final Period DAY = new Period("20190730", 0, 0, 1);

    @Test
    void theOrderOfRepliesDoesNotMatter() {
        List<High> replies = new ArrayList<>(
                List.of(new High(5, 9, 1, 1), new High(7, 1, 2, 1), new High(7, 2, 3, 1), new High(6, 3, 4, 1)));
        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            Collections.shuffle(replies, random);
            Facts facts = new Facts();
            replies.forEach(high -> facts.restore(DAY.field(), high));
            assertThat(facts.snapshot(DAY, 1)).isEqualTo(new Facts.Snapshot(true, 7, 2, 4, false));
        }
    }

    @Test
    void seeingTheSameHighAgainChangesNothingThatIsSaved() {
        High first = new High(7, 2, 3, 1);
        assertThat(first.max(new High(7, 2, 99, 1))).isSameAs(first);
    }
}
