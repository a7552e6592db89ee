/**
 * The implementation. Nothing in or below this package is API: its types are public only so that its packages can use
 * each other, and any release may change them.
 */
@NullMarked
package io.github.redisid.internal;

import org.jspecify.annotations.NullMarked;
