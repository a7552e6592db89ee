package consumer;

import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import io.github.redisid.entity.RedisId;
import java.util.List;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Mapper;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/** MyBatis-Plus and Spring Data JDBC on Jedis, with neither Hibernate nor Lettuce on the class path. */
@SpringBootApplication
public class MyBatisApp {

    static class Purchase {
        @Id
        @TableId
        @RedisId("ORDER")
        Long id;

        @RedisId("INVOICE")
        String invoice;
    }

    @Mapper
    interface Purchases extends BaseMapper<Purchase> {
        @Insert("<script>insert into purchase values <foreach collection='purchases' item='p' separator=','>"
                + "(#{p.id}, #{p.invoice})</foreach></script>")
        void insertAll(Request request);
    }

    record Request(List<Purchase> purchases) {}

    record Basket(@Id @RedisId("BASKET") Long id, Line line) {}

    record Line(@Id Long id, @RedisId("LINE") String number) {}

    public static void main(String[] args) {
        Assert.state(!ClassUtils.isPresent("io.lettuce.core.RedisClient", null), "The starter brought Lettuce back");
        Assert.state(!ClassUtils.isPresent("org.hibernate.Session", null), "The starter brought Hibernate");
        try (var context = SpringApplication.run(MyBatisApp.class, args)) {
            JdbcTemplate sql = context.getBean(JdbcTemplate.class);
            sql.execute("create table purchase (id bigint primary key, invoice varchar(30))");
            context.getBean(Purchases.class).insert(new Purchase());
            context.getBean(JdbcAggregateTemplate.class).save(new Purchase());
            String rows = sql.queryForList("select id || ' ' || invoice from purchase order by id", String.class)
                    .toString();
            Assert.state(rows.matches("\\[\\d{8}0{7}1 \\d{8}0{7}1, \\d{8}0{7}2 \\d{8}0{7}2]"), rows);

            Purchase nested = new Purchase();
            nested.id = 0L;
            context.getBean(Purchases.class).insertAll(new Request(List.of(new Purchase(), nested)));
            String invoice = sql.queryForObject("select invoice from purchase where id = ?", String.class, nested.id);
            Assert.state(invoice != null && invoice.equals(nested.invoice), "The nested row holds " + invoice);

            sql.execute(
                    "create table basket (id bigint); create table line (id bigint, number varchar(30), basket bigint)");
            Basket basket = context.getBean(JdbcAggregateTemplate.class).save(new Basket(null, new Line(7L, null)));
            String number = sql.queryForObject("select number from line", String.class);
            Assert.state(number != null && number.equals(basket.line().number()), "The child's row holds " + number);
        }
        System.out.println("consumer passed");
    }
}
