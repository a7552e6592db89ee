/** The Spring Boot wiring: settings, beans, scheduling and start-up reports. Not API. */
@NullMarked
package io.github.redisid.autoconfigure;

import org.jspecify.annotations.NullMarked;
