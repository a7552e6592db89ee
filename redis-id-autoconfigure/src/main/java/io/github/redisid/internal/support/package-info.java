/** Threads, messages and exceptions, for all other packages. Not API. */
@NullMarked
package io.github.redisid.internal.support;

import org.jspecify.annotations.NullMarked;
