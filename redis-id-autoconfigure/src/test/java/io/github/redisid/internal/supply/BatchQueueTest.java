package io.github.redisid.internal.supply;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchQueueTest {

    @Test
    void aLowerLimitTakesHoldAsBatchesEndAndStrandsNothing() {
        AtomicInteger mostOut = new AtomicInteger(3);
        Deque<BatchQueue.Batch<Integer>> out = new ArrayDeque<>();
        BatchQueue<Integer> queue = new BatchQueue<>(10, mostOut::get, out::add);
        IntStream.range(0, 5).forEach(item -> queue.add(item, true));
        assertThat(out).hasSize(3);

        mostOut.set(1);
        for (int item = 0; item < 3; item++) {
            assertThat(out).hasSize(3 - item);
            queue.finish(out.remove(), List.of());
        }
        assertThat(out)
                .singleElement()
                .satisfies(batch -> assertThat(batch.items).containsExactly(3, 4));
    }
}
