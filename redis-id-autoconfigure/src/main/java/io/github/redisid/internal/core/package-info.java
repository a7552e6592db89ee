/** The engine and its tables, which join a format, a mode and a recovery. Not API. */
@NullMarked
package io.github.redisid.internal.core;

import org.jspecify.annotations.NullMarked;
