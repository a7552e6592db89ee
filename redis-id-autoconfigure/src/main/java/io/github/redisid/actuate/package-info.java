/** Meters, health and an endpoint. All read what the instance already knows: none calls Redis or uses an ID. Not API. */
@NullMarked
package io.github.redisid.actuate;

import org.jspecify.annotations.NullMarked;
