/** The checked settings. Not API. */
@NullMarked
package io.github.redisid.internal.settings;

import org.jspecify.annotations.NullMarked;
