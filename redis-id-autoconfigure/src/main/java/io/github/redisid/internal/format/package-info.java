/** How an ID is printed and read, and when its counter starts again. Knows neither Redis nor Spring. Not API. */
@NullMarked
package io.github.redisid.internal.format;

import org.jspecify.annotations.NullMarked;
