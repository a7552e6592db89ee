package io.github.redisid.support;

import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Redis's own clock cannot be set, so tests choose the time of day through the zone. */
public final class Zones {

    /** Keeps tests away from midnight, whenever they run. */
    public static final ZoneId AROUND_NOON = whereItIsAbout(LocalTime.NOON);

    private Zones() {}

    public static ZoneOffset whereItIs(LocalTime time) {
        int seconds = time.toSecondOfDay() - LocalTime.now(ZoneOffset.UTC).toSecondOfDay();
        return ZoneOffset.ofTotalSeconds(Math.floorMod(seconds + 43_200, 86_400) - 43_200);
    }

    /** Spring's schedules need an offset in whole minutes. */
    public static ZoneOffset whereItIsAbout(LocalTime time) {
        return ZoneOffset.ofTotalSeconds(whereItIs(time).getTotalSeconds() / 60 * 60);
    }
}
