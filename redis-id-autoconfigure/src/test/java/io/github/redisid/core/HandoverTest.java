package io.github.redisid.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HandoverTest {

    private final AtomicInteger sent = new AtomicInteger();

    @Test
    void sendsOnceWhenTheLastThreadHasItsNumbers() {
        Handover handover = new Handover(true, sent::incrementAndGet);
        Call waiting = new Call(1, true);
        Call gaveUp = new Call(1, true);
        gaveUp.cancel(false);
        assertThat(Stream.of(waiting, gaveUp, new Call(1, false)).map(call -> call.serve(1, handover)))
                .containsExactly(true, false, true);
        handover.arrive();
        assertThat(sent).hasValue(0);
        waiting.pickedUp();
        assertThat(sent).hasValue(1);
        handover.cutShort();
        assertThat(sent).hasValue(1);
    }

    @Test
    void aThreadThatNeverComesDoesNotHoldUpTheTable() {
        Patience patience = new Patience(Threads.scheduler("test"));
        IntStream.range(0, 10).forEach(i -> patience.noteRoundTrip(1000));
        for (int round = 1; round <= 2; round++) {
            Handover handover = patience.handover(16, sent::incrementAndGet);
            assertThat(handover.expect()).isTrue();
            handover.arrive();
            await().untilAtomic(sent, org.hamcrest.Matchers.equalTo(round));
            handover.arrive();
            assertThat(sent).hasValue(round);
        }
    }

    @Test
    void callersStopYieldingForASecondWhereThatKeepsCostingThemTheirCore() {
        Patience patience = new Patience(Threads.scheduler("test"));
        IntStream.range(0, 10).forEach(i -> patience.noteRoundTrip(1000));
        long start = System.nanoTime();
        long slice = MILLISECONDS.toNanos(3);
        IntStream.range(0, 100).forEach(thread -> patience.noteStall(start, start + slice));
        assertThat(patience.yieldsAt(start + slice))
                .as("after one pause that all shared")
                .isTrue();

        IntStream.range(1, 8).forEach(i -> patience.noteStall(start + i * slice, start + (i + 1) * slice));
        assertThat(patience.yieldsAt(start + 8 * slice)).isFalse();
        assertThat(patience.yieldsAt(start + 8 * slice + SECONDS.toNanos(1))).isTrue();
    }

    @Test
    void nobodyIsWaitedForWhereRedisIsDistant() {
        Patience patience = new Patience(Threads.scheduler("test"));
        IntStream.range(0, 10).forEach(i -> patience.noteRoundTrip(1000));
        IntStream.range(0, 500).forEach(i -> patience.noteRoundTrip(1_000_000));
        assertThat(patience.handover(16, sent::incrementAndGet).expect()).isFalse();
    }
}
