/** Measures the starter beside its peers. Start at {@code Benchmarks}. Never published. */
@NullMarked
package io.github.redisid.benchmarks;

import org.jspecify.annotations.NullMarked;
