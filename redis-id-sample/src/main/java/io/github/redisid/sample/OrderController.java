package io.github.redisid.sample;

import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/orders")
class OrderController {

    private static final int MAX_ITEM_LENGTH = 255;

    private final OrderService orders;

    /** IDs go into JSON as strings, because JavaScript rounds numbers above 2^53. */
    record OrderView(String id, String number, String item) {
        OrderView(CustomerOrder order) {
            this(String.valueOf(order.id), order.number, order.item);
        }
    }

    OrderController(OrderService orders) {
        this.orders = orders;
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    OrderView place(@RequestParam String item) {
        if (item.isBlank() || item.length() > MAX_ITEM_LENGTH) {
            throw new IllegalArgumentException("Name the item in 1 to " + MAX_ITEM_LENGTH + " characters.");
        }
        return new OrderView(orders.place(item));
    }

    @GetMapping("/{number}")
    OrderView find(@PathVariable String number) {
        return orders.find(number)
                .map(OrderView::new)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "No order has that number."));
    }
}
