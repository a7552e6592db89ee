package io.github.redisid.entity;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

// manual:begin
@Entity
class Purchase {
    @Id
    @RedisId("ORDER")
    Long id;

    @RedisId("INVOICE")
    String invoiceNumber;

    String status;
}
// manual:end
