/** A real Redis on loopback for the tests, the sample and the benchmarks. Never published. */
@NullMarked
package io.github.redisid.local;

import org.jspecify.annotations.NullMarked;
