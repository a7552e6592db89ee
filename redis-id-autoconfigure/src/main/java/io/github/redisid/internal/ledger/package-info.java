/** The strategy in which a durable ledger grants blocks of numbers, and Redis shares the current one. Not API. */
@NullMarked
package io.github.redisid.internal.ledger;

import org.jspecify.annotations.NullMarked;
