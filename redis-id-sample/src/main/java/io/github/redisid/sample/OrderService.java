package io.github.redisid.sample;

import io.github.redisid.RedisIdGenerator;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
class OrderService {

    private final RedisIdGenerator ids;
    private final Orders orders;

    OrderService(RedisIdGenerator ids, Orders orders) {
        this.ids = ids;
        this.orders = orders;
    }

    @Transactional
    CustomerOrder place(String item) {
        CustomerOrder order = new CustomerOrder();
        order.number = ids.nextId("ORDER");
        order.item = item;
        return orders.save(order);
    }

    Optional<CustomerOrder> find(String number) {
        return orders.findByNumber(number);
    }
}
