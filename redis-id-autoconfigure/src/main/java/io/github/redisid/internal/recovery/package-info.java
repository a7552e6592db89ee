/** What happens when Redis forgets: one {@code Recovery} for each strategy. Not API. */
@NullMarked
package io.github.redisid.internal.recovery;

import org.jspecify.annotations.NullMarked;
