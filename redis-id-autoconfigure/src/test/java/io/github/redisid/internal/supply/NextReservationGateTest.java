package io.github.redisid.internal.supply;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisid.internal.format.CounterPosition;
import io.github.redisid.internal.format.Period;
import io.github.redisid.internal.support.Threads;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NextReservationGateTest {

    /** Far more often, and far longer, than any tuning would need. */
    private static final int OFTEN = 10_000;

    private static final long LONG_AFTER = MINUTES.toNanos(1);

    private final AtomicInteger sent = new AtomicInteger();
    private final WaitStrategy waits = new WaitStrategy(Threads.scheduler("test"));

    private void roundTripsTake(Duration time) {
        IntStream.range(0, OFTEN).forEach(i -> waits.noteRoundTrip(time.toNanos()));
    }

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
        roundTripsTake(Duration.ofNanos(1000));
        for (int round = 1; round <= 2; round++) {
            NextReservationGate gate = waits.gate(OFTEN, sent::incrementAndGet);
            assertThat(gate.expect()).isTrue();
            gate.arrive();
            await().untilAtomic(sent, org.hamcrest.Matchers.equalTo(round));
            gate.arrive();
            assertThat(sent).hasValue(round);
        }
    }

    @Test
    void callersStopYieldingForAWhileWhereThatKeepsCostingThemTheirCore() {
        roundTripsTake(Duration.ofNanos(1000));
        long start = System.nanoTime();
        long slice = MILLISECONDS.toNanos(20);
        IntStream.range(0, OFTEN).forEach(thread -> waits.noteStall(start, start + slice));
        assertThat(waits.yieldsAt(start + slice))
                .as("after one pause that all shared")
                .isTrue();

        IntStream.range(1, OFTEN).forEach(i -> waits.noteStall(start + i * slice, start + (i + 1) * slice));
        assertThat(waits.yieldsAt(start + OFTEN * slice)).isFalse();
        assertThat(waits.yieldsAt(start + OFTEN * slice + LONG_AFTER)).isTrue();
    }

    @Test
    void nobodyIsWaitedForWhereRedisIsDistant() {
        roundTripsTake(Duration.ofNanos(1000));
        roundTripsTake(Duration.ofMillis(50));
        assertThat(waits.gate(OFTEN, sent::incrementAndGet).expect()).isFalse();
    }
}
