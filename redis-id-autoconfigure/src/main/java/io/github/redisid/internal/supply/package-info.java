/** Hands reserved numbers to callers, in strict or buffered mode. Knows no Redis. Not API. */
@NullMarked
package io.github.redisid.internal.supply;

import org.jspecify.annotations.NullMarked;
