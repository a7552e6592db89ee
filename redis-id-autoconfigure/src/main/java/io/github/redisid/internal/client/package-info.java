/** Runs a script on Lettuce or any other Redis client, within the timeout. Not API. */
@NullMarked
package io.github.redisid.internal.client;

import org.jspecify.annotations.NullMarked;
