/** Gives entities their IDs by annotation. {@link io.github.redisid.entity.RedisId} is the only API here. */
@NullMarked
package io.github.redisid.entity;

import org.jspecify.annotations.NullMarked;
