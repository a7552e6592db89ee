package io.github.redisid.entity;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.annotation.TableId;
import com.baomidou.mybatisplus.annotation.TableName;
import com.baomidou.mybatisplus.autoconfigure.MybatisPlusAutoConfiguration;
import com.baomidou.mybatisplus.core.mapper.BaseMapper;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Param;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.SqlSessionTemplate;
import org.springframework.jdbc.core.JdbcTemplate;

class MyBatisAdapterTest extends EntityTest {

    @TableName("purchase")
    static class Purchase {
        @TableId
        @RedisId("ORDER")
        Long id;

        @RedisId("INVOICE")
        String invoice;

        String note;
    }

    @TableName("purchase")
    static class Unmarked {
        @TableId
        Long id;
    }

    interface Purchases extends BaseMapper<Purchase> {
        @Insert(
                "<script>insert into purchase (id) values <foreach collection='all' item='p' separator=','>(#{p.id})</foreach></script>")
        int insertAll(@Param("all") List<Purchase> all);
    }

    interface Unmarkeds extends BaseMapper<Unmarked> {}

    private void withMyBatis(BiConsumer<SqlSessionTemplate, JdbcTemplate> test) {
        app(MybatisPlusAutoConfiguration.class).run(context -> {
            sql(context)
                    .execute("create table purchase (id bigint primary key, invoice varchar(30), note varchar(30))");
            SqlSessionTemplate session = context.getBean(SqlSessionTemplate.class);
            Stream.of(Purchases.class, Unmarkeds.class).forEach(session.getConfiguration()::addMapper);
            test.accept(session, sql(context));
        });
    }

    @Test
    void fillsUnsetFieldsOnInsertOnly() {
        withMyBatis((session, sql) -> {
            Purchases purchases = session.getMapper(Purchases.class);
            Purchase imported = new Purchase();
            imported.id = 7L;
            Purchase change = new Purchase();
            change.id = FIRST;
            change.note = "changed";
            purchases.insert(new Purchase());
            purchases.insert(imported);
            purchases.updateById(change);
            assertThat(sql.queryForList("select concat(id, invoice, note) from purchase order by id", String.class))
                    .containsExactly("7INV-" + (FIRST + 1), FIRST + "INV-" + FIRST + "changed");
        });
    }

    @Test
    void fillsBatchesAndLists() {
        withMyBatis((session, sql) -> {
            Purchases purchases = session.getMapper(Purchases.class);
            assertThat(purchases.insert(
                            Stream.generate(Purchase::new).limit(1000).toList()))
                    .as("JDBC batches")
                    .hasSize(1);
            purchases.insertAll(List.of(new Purchase(), new Purchase()));
            assertThat(sql.queryForList("select id from purchase order by id", Long.class))
                    .isEqualTo(LongStream.range(FIRST, FIRST + 1002).boxed().toList());
        });
    }

    @Test
    void anUnmarkedEntityStillGetsMyBatisPlussOwnId() {
        withMyBatis((session, sql) -> {
            Unmarked unmarked = new Unmarked();
            session.getMapper(Unmarkeds.class).insert(unmarked);
            assertThat(unmarked.id.toString()).hasSize(19);
        });
    }
}
