package io.github.redisid.internal.supply;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisid.internal.format.CounterPosition;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.support.Threads;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NextReservationGateTest {

    private final AtomicInteger sent = new AtomicInteger();

    @Test
    void sendsOnceWhenTheLastThreadHasItsNumbers() {
        NextReservationGate gate = new NextReservationGate(true, sent::incrementAndGet);
        Call waiting = new Call(1, true);
        Call gaveUp = new Call(1, true);
        gaveUp.cancel(false);
        assertThat(Stream.of(waiting, gaveUp, new Call(1, false))
                        .map(call -> call.serve(new CounterPosition(Period.NONE, 1), gate)))
                .containsExactly(true, false, true);
        gate.arrive();
        assertThat(sent).hasValue(0);
        waiting.pickedUp();
        assertThat(sent).hasValue(1);
        gate.openNow();
        assertThat(sent).hasValue(1);
    }

    @Test
    void aThreadThatNeverComesDoesNotHoldUpTheTable() {
        WaitStrategy waits = new WaitStrategy(Threads.scheduler("test"));
        IntStream.range(0, 10).forEach(i -> waits.noteRoundTrip(1000));
        for (int round = 1; round <= 2; round++) {
            NextReservationGate gate = waits.gate(16, sent::incrementAndGet);
            assertThat(gate.expect()).isTrue();
            gate.arrive();
            await().untilAtomic(sent, org.hamcrest.Matchers.equalTo(round));
            gate.arrive();
            assertThat(sent).hasValue(round);
        }
    }

    @Test
    void callersStopYieldingForASecondWhereThatKeepsCostingThemTheirCore() {
        WaitStrategy waits = new WaitStrategy(Threads.scheduler("test"));
        IntStream.range(0, 10).forEach(i -> waits.noteRoundTrip(1000));
        long start = System.nanoTime();
        long slice = MILLISECONDS.toNanos(3);
        IntStream.range(0, 100).forEach(thread -> waits.noteStall(start, start + slice));
        assertThat(waits.yieldsAt(start + slice))
                .as("after one pause that all shared")
                .isTrue();

        IntStream.range(1, 8).forEach(i -> waits.noteStall(start + i * slice, start + (i + 1) * slice));
        assertThat(waits.yieldsAt(start + 8 * slice)).isFalse();
        assertThat(waits.yieldsAt(start + 8 * slice + SECONDS.toNanos(1))).isTrue();
    }

    @Test
    void nobodyIsWaitedForWhereRedisIsDistant() {
        WaitStrategy waits = new WaitStrategy(Threads.scheduler("test"));
        IntStream.range(0, 10).forEach(i -> waits.noteRoundTrip(1000));
        IntStream.range(0, 500).forEach(i -> waits.noteRoundTrip(1_000_000));
        assertThat(waits.gate(16, sent::incrementAndGet).expect()).isFalse();
    }
}
