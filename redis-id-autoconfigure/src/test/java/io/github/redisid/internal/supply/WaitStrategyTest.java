package io.github.redisid.internal.supply;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisid.internal.support.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WaitStrategyTest {

    /** Far more often, and far longer, than any tuning would need. */
    private static final int OFTEN = 10_000;

    private final AtomicInteger sent = new AtomicInteger();
    private WaitStrategy waits = new WaitStrategy(Threads.scheduler("test"));

    private long now = System.nanoTime();

    /** Lets that many seconds pass, with calls in each, and returns in how many the callers waited eagerly. */
    private long live(int seconds, long roundTrip, long eagerWait, long calmWait) {
        return IntStream.range(0, seconds)
                .filter(second -> {
                    IntStream.range(0, 100)
                            .forEach(call -> waits.trials.noteWait(waits.trials.isEager() ? eagerWait : calmWait));
                    now += SECONDS.toNanos(1);
                    waits.noteRoundTrip(roundTrip, now);
                    return waits.trials.isEager();
                })
                .count();
    }

    @Test
    void aThreadThatNeverComesDoesNotHoldUpTheTable() {
        while (!waits.trials.isEager()) {
            live(1, 1000, 1, 2);
        }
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
    void aCrowdGoesOnWithoutAThreadThatNeverComes() throws Exception {
        ScheduledExecutorService timer = Threads.scheduler("test");
        CompletableFuture<?> done = new CompletableFuture<>();
        // Keeps the alarm from opening the gate.
        timer.execute(done::join);
        waits = new WaitStrategy(timer);
        while (!waits.trials.isEager()) {
            live(1, 1000, 1, 2);
        }
        NextReservationGate gate = waits.gate(OFTEN, () -> done.complete(null));
        assertThat(gate.expect()).isTrue();
        gate.arrive();
        assertThat(done).isNotDone();

        waits.await(done, System.nanoTime() - SECONDS.toNanos(1), Duration.ofSeconds(10));
        assertThat(done).isDone();
    }

    @Test
    void callersMostlyWaitInTheWayThatProvesQuickerAndFollowAChange() {
        assertThat(live(OFTEN, 1000, 50, 200)).isBetween(OFTEN * 3L / 4, OFTEN - 1L);
        assertThat(live(OFTEN, 1000, 5000, 100)).isBetween(1L, OFTEN / 4L);
        assertThat(live(OFTEN, 1000, 50, 200)).isGreaterThan(OFTEN * 3L / 4);
    }

    @Test
    void aChangeOfLoadIsTriedAtOnce() {
        live(OFTEN, 1000, 200, 100);

        assertThat(live(30, 1000, 2000, 10_000)).isGreaterThan(15);
    }

    @Test
    void aMisleadingTrialAfterAChangeOfLoadIsSoonRepeated() {
        live(OFTEN, 1000, 200, 100);
        for (int second = 0; second < 1000 && !waits.trials.isEager(); second++) {
            live(1, 1000, 20_000, 10_000);
        }
        assertThat(live(4, 1000, 20_000, 10_000)).isZero();

        assertThat(live(30, 1000, 2000, 10_000)).isGreaterThan(15);
    }

    @Test
    void eagerCallersKeepFewerReservationsInFlightButAlwaysOne() {
        int calm = waits.mostInFlight();
        while (!waits.trials.isEager()) {
            live(1, MILLISECONDS.toNanos(1), 1, 2);
        }
        assertThat(waits.mostInFlight()).isBetween(2, calm - 1);

        waits.noteRoundTrip(1, now);
        assertThat(waits.mostInFlight()).isOne();
    }

    @Test
    void redisIsDistantOnlyOnceNoRoundTripHasBeenQuickForAWhile() {
        long slow = MILLISECONDS.toNanos(50);
        live(1, 1000, 1, 1);
        live(1, slow, 1, 1);
        assertThat(waits.isDistant()).isFalse();

        live(OFTEN, slow, 1, 1);
        assertThat(waits.isDistant()).isTrue();
    }
}
