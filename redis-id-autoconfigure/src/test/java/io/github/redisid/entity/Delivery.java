package io.github.redisid.entity;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.LocalDate;

// manual:begin
@Entity
class Delivery {
    @Id
    @RedisId(value = "DELIVERY", with = "warehouse", date = "shippedOn")
    String number; // DN-SH-202612-0007

    String warehouse;
    LocalDate shippedOn;
}
// manual:end
