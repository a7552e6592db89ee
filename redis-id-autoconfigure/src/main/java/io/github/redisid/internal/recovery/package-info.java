/** What all strategies for a loss in Redis share, and the one that does nothing. Not API. */
@NullMarked
package io.github.redisid.internal.recovery;

import org.jspecify.annotations.NullMarked;
