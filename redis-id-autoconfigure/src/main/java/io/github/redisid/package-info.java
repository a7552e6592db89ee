/** The API of redis-id. Start at {@link io.github.redisid.RedisIdGenerator}. */
@NullMarked
package io.github.redisid;

import org.jspecify.annotations.NullMarked;
