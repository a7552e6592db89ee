/** A small web application that uses the starter. Start at {@code OrderService}. */
@NullMarked
package io.github.redisid.sample;

import org.jspecify.annotations.NullMarked;
