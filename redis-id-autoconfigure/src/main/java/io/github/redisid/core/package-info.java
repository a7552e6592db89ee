/**
 * The implementation. Its few public types serve the wiring and are not API.
 *
 * <p>A call goes down once: {@code Generator}, {@code Table}, {@code ReservationQueue}, {@code Counter}, {@code
 * RedisStore}, a {@code Link}, the script.
 */
@NullMarked
package io.github.redisid.core;

import org.jspecify.annotations.NullMarked;
