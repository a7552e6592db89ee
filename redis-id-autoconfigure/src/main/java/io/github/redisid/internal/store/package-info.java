/** The keys, the scripts and the cleaner. Not API. */
@NullMarked
package io.github.redisid.internal.store;

import org.jspecify.annotations.NullMarked;
