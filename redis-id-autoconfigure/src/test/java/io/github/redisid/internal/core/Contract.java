package io.github.redisid.internal.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.redisid.ParsedId;
import io.github.redisid.RedisIdGenerator;
import io.github.redisid.support.Lab;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.core.StringRedisTemplate;

/** What every layout promises in every mode, on every client and server. */
abstract class Contract {

    @RegisterExtension
    final Lab lab = new Lab();

    /** An instance on a Redis that has no tables yet. Further calls in one test share that Redis. */
    abstract Setup setup();

    @ParameterizedTest
    @EnumSource
    void idsRiseThroughEveryMethod(Variant variant) {
        RedisIdGenerator ids = setup().open().ids();
        String table = variant.name();
        List<Long> drawn = new ArrayList<>();
        for (int size : new int[] {0, 1, 2, 7, 100, 20_000, 3}) {
            drawn.add(Long.parseLong(ids.nextId(table)));
            drawn.add(ids.nextLongId(table));
            assertThat(ids.nextIds(table, size)).hasSize(size).allSatisfy(id -> drawn.add(Long.parseLong(id)));
            drawn.add(Long.parseLong(ids.nextIdAsync(table).join()));
            LongStream.of(ids.nextLongIds(table, size)).forEach(drawn::add);
        }
        assertThat(drawn)
                .hasSize(7 * 3 + 2 * 20_113)
                .allMatch(id -> id.toString().length() == (variant.isDaily() ? 16 : 19));
        assertThat(drawn.stream().map(variant::number).distinct().toList())
                .hasSameSizeAs(drawn)
                .isSorted();
    }

    @ParameterizedTest
    @EnumSource
    void twoInstancesNeverShareAnId(Variant variant) {
        List<Instance> fleet = List.of(setup().open(), setup().open());
        List<long[]> drawn = lab.inParallel(
                16,
                i -> LongStream.generate(() -> fleet.get(i % 2).next(variant))
                        .limit(300)
                        .map(variant::number)
                        .toArray());
        assertThat(drawn).allSatisfy(ofOneThread -> assertThat(ofOneThread).isSorted());
        assertThat(drawn.stream().flatMapToLong(LongStream::of).distinct().count())
                .isEqualTo(16 * 300);
        assertThat(fleet)
                .allSatisfy(instance ->
                        assertThat(instance.status(variant).issued()).isEqualTo(8 * 300));
    }

    @ParameterizedTest
    @EnumSource
    void anIdParsesToItsDay(Variant variant) {
        Instance instance = setup().open();
        ParsedId parsed = instance.ids().parse(variant.name(), instance.ids().nextId(variant.name()));
        assertThat(parsed.day()).isEqualTo(instance.today());
        assertThat(parsed.counter()).isEqualTo(1);
        assertThat(parsed.instant() == null).isEqualTo(variant.isDaily());
    }

    @ParameterizedTest
    @EnumSource
    void skipPastRaisesLaterIdsAndNeverLowersThem(Variant variant) {
        Instance instance = setup().open();
        long early = LongStream.generate(() -> instance.next(variant))
                .limit(100)
                .max()
                .orElseThrow();
        long imported = early + (variant.isDaily() ? 5 : 60_000_000_000L);

        instance.ids().skipPast(variant.name(), Long.toString(imported));
        long next = instance.next(variant);
        instance.ids().skipPast(variant.name(), Long.toString(early));

        assertThat(next).isGreaterThan(imported);
        assertThat(instance.next(variant)).isGreaterThan(next);
    }

    @ParameterizedTest
    @EnumSource
    void aBatchHoldsUpToAMillion(Variant variant) {
        Instance instance = setup().open();
        long[] numbers = LongStream.of(instance.ids().nextLongIds(variant.name(), 1_000_000))
                .map(variant::number)
                .toArray();
        assertThat(Arrays.equals(
                        numbers,
                        LongStream.range(numbers[0], numbers[0] + 1_000_000).toArray()))
                .isTrue();
        assertThat(variant.number(instance.next(variant))).isGreaterThan(numbers[999_999]);
        for (int count : new int[] {-1, 1_000_001}) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> instance.ids().nextIds(variant.name(), count))
                    .withMessageContaining("0 to 1,000,000");
        }
    }

    @Test
    void aDeletedHashRepeatsNothing() {
        Instance idle = setup().open();
        Instance busy = setup().open();
        IssuedIds issued = new IssuedIds().runAhead(busy).draw(idle, busy, busy);
        StringRedisTemplate redis = new StringRedisTemplate(idle.factory());
        Stream.of(Variant.values()).forEach(variant -> redis.delete(variant.key()));
        issued.draw(idle, busy);
        assertThat(Instance.jumps(idle, busy)).containsOnly(1L);
    }

    @Test
    void theCleanerRemovesAnOldDay() {
        Instance instance = setup().open();
        StringRedisTemplate redis = new StringRedisTemplate(instance.factory());
        redis.opsForHash().putAll("DISTRIBUTE_ID:OLD", Map.of(instance.day(-2), "7", instance.day(-1), "8"));
        assertThat(instance.engine().cleaner().deleteOldDays()).isEqualTo(1);
        assertThat(redis.opsForHash().keys("DISTRIBUTE_ID:OLD")).containsOnly(instance.day(-1), "cutoff");
    }
}
