package io.github.redisid;

/** Removes old days from Redis. It runs by itself at start-up and on {@code redis-id.cleaner.cron}. */
public interface RedisIdCleaner {

    /**
     * Removes the days before yesterday from every table under the key prefix. It scans all keys, so it may take longer
     * than {@code redis-id.timeout}; it fails once Redis has been silent for that long.
     *
     * @return the days removed, summed over the tables; 0 when another instance holds the lock
     */
    int deleteOldDays();
}
