package io.github.redisid.sample;

import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

interface Orders extends JpaRepository<CustomerOrder, Long> {

    Optional<CustomerOrder> findByNumber(String number);

    Optional<CustomerOrder> findTopByOrderByNumberDesc();
}
