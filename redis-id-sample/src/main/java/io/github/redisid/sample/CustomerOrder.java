package io.github.redisid.sample;

import io.github.redisid.entity.RedisId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

/** An order, with a key for the database and a number for people. */
@Entity
class CustomerOrder {

    @Id
    @RedisId("ROW_KEY")
    @Nullable
    Long id;

    @Column(nullable = false, unique = true)
    String number = "";

    @Column(nullable = false)
    String item = "";
}
