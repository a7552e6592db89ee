package io.github.redisid.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.redisid.support.TestClock;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.test.util.ReflectionTestUtils;

/** The buffer on its own, where the order of replies can be chosen. */
class RangeBufferTest {

    private final TestClock clock = TestClock.at("2019-07-30T00:00:00Z");
    private final DailyLayout layout = new DailyLayout(8, ZoneOffset.UTC);
    private final Period today = layout.periodAt(clock.millis());
    private final AtomicInteger refills = new AtomicInteger();
    private final RangeBuffer buffer =
            new RangeBuffer(layout, clock, Threads.scheduler("test"), refills::incrementAndGet);

    private void put(long first, long last) {
        buffer.put(new Reservation(today, true, today.base() + last, today.base()), last - first + 1);
    }

    private long take(int count) {
        long first = buffer.take(count);
        return first == Buffer.MISS ? first : first - today.base();
    }

    @Test
    void asksForTheNextRangeOnceWhenAQuarterIsUsed() {
        put(1, 100);
        take(25);
        assertThat(buffer.wanted(List.of())).isZero();
        assertThat(refills).hasValue(0);
        assertThat(buffer.next()).isEqualTo(today.base() + 26);
        assertThat(refills).hasValue(1);

        // The first sizing only starts the measuring of the rate.
        buffer.wanted(List.of());
        put(101, 200);
        take(74);
        take(26);
        assertThat(buffer.wanted(List.of())).isEqualTo(400);
        buffer.next();
        assertThat(buffer.wanted(List.of())).isZero();
        assertThat(refills).hasValue(1);
    }

    @Test
    void aBatchThatFitsNowhereLeavesBothRangesInPlace() {
        put(1, 10);
        take(1);
        put(11, 30);
        assertThat(List.of(take(21), take(9), take(20), take(1))).containsExactly(Buffer.MISS, 2L, 11L, Buffer.MISS);
    }

    @Test
    void aRangeThatArrivesAfterTheFloorRoseIsDropped() {
        buffer.dropThrough(today, today.base() + 50);
        // A reply from before the floor rose.
        buffer.dropThrough(today, today.base() + 10);
        put(50, 60);
        assertThat(take(1)).isEqualTo(Buffer.MISS);
        put(51, 60);
        assertThat(take(1)).isEqualTo(51);
        buffer.dropThrough(today, today.base() + 52);
        assertThat(buffer.next()).isEqualTo(Buffer.MISS);
    }

    @ParameterizedTest
    @CsvSource({
        "true, 12:00, 1000000, true",
        "true, 12:00, 2, false",
        "true, 23:55, 1000000, false",
        "false, 12:00, 1000000, false"
    })
    void theClockGoesUnreadOnlyOnAVeryBusyTableOnTheSystemClockFarFromMidnight(
            boolean systemClock, LocalTime time, int calls, boolean vouched) {
        Clock real = systemClock ? Clock.systemUTC() : Clock.offset(Clock.systemUTC(), Duration.ofMillis(1));
        DailyLayout daily = new DailyLayout(8, Setup.zoneWhereItIs(time));
        Period day = daily.periodAt(real.millis());
        RangeBuffer busy = new RangeBuffer(daily, real, Threads.scheduler("test"), () -> {});
        List<Call> demand = Collections.nCopies(calls, new Call(1, true));
        busy.wanted(demand);
        busy.put(new Reservation(day, true, day.base() + 10_000, day.base()), busy.wanted(demand));
        assertThat(busy.take(1)).isPositive();

        Range range = (Range) ReflectionTestUtils.getField(busy, "current");
        assertThat(range.vouchedFor).isEqualTo(vouched);
        await().until(() -> !range.vouchedFor);
    }
}
