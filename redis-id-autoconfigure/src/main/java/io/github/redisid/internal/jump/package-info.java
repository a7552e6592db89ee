/** The strategy for Redis alone: what an instance remembers, and how it reports after a loss. Not API. */
@NullMarked
package io.github.redisid.internal.jump;

import org.jspecify.annotations.NullMarked;
