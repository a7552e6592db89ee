package io.github.redisid.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.BDDMockito.given;

import io.github.redisid.RedisIdGenerator;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

// A slice test needs no Redis: a stand-in for the generator serves direct calls and @RedisId alike.
// manual:begin
@DataJpaTest
@Import(OrderService.class)
class OrderSliceTest {
    @MockitoBean
    RedisIdGenerator ids;

    @Autowired
    OrderService orders;

    @Test
    void placesAnOrder() {
        given(ids.nextId("ORDER")).willReturn("2027010200000041");
        given(ids.nextLongId("ROW_KEY")).willReturn(7L);
        orders.place("tea");
        assertThat(orders.find("2027010200000041")).isPresent();
    }
}
// manual:end
