package io.github.redisid.entity;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;

class HibernateAdapterTest extends EntityTest {

    @Entity(name = "purchase")
    static class Purchase {
        @Id
        @RedisId("ORDER")
        Long id;

        @RedisId("INVOICE")
        @Column(nullable = false)
        String invoice;

        String note;

        @OneToMany(cascade = CascadeType.ALL)
        List<Receipt> receipts = new ArrayList<>();
    }

    @Entity(name = "receipt")
    static class Receipt {
        @Id
        @RedisId("INVOICE")
        String id;
    }

    @Entity(name = "visit")
    static class Visit {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @RedisId("ORDER")
        long number;
    }

    private void withHibernate(BiConsumer<SessionFactory, JdbcTemplate> test) {
        app(HibernateJpaAutoConfiguration.class)
                .withPropertyValues(
                        "spring.jpa.properties.hibernate.jdbc.batch_size=100",
                        "spring.jpa.properties.hibernate.generate_statistics=true")
                .run(context -> test.accept(
                        context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class), sql(context)));
    }

    @Test
    void fillsKeysAndOtherFieldsOnInsertOnly() {
        withHibernate((hibernate, sql) -> {
            Purchase purchase = new Purchase();
            purchase.receipts.add(new Receipt());
            Visit visit = new Visit();
            hibernate.inTransaction(session -> Stream.of(purchase, visit).forEach(session::persist));
            purchase.note = "changed";
            hibernate.inTransaction(session -> session.merge(purchase));

            assertThat(List.of(purchase.id, visit.id, visit.number)).containsExactly(FIRST, 1L, FIRST + 1);
            assertThat(List.of(purchase.invoice, purchase.receipts.get(0).id))
                    .containsExactlyInAnyOrder("INV-" + FIRST, "INV-" + (FIRST + 1));
            assertThat(sql.queryForList("select id || invoice || note from purchase", String.class))
                    .containsExactly(FIRST + purchase.invoice + "changed");
        });
    }

    @Test
    void keepsValuesThatAreSet() {
        withHibernate((hibernate, sql) -> {
            Purchase imported = new Purchase();
            imported.id = 7L;
            imported.invoice = "OLD-1";
            Purchase merged = new Purchase();
            merged.id = 8L;
            merged.invoice = "OLD-2";
            hibernate.inTransaction(session -> {
                session.persist(imported);
                session.merge(merged);
            });
            assertThat(sql.queryForList("select id || invoice from purchase", String.class))
                    .containsExactly("7OLD-1", "8OLD-2");
        });
    }

    @Test
    void insertsAreStillBatched() {
        withHibernate((hibernate, sql) -> {
            hibernate.inTransaction(
                    session -> Stream.generate(Purchase::new).limit(10_000).forEach(session::persist));
            assertThat(sql.queryForObject("select count(distinct invoice) from purchase", Long.class))
                    .isEqualTo(10_000);
            assertThat(hibernate.getStatistics().getPrepareStatementCount()).isLessThanOrEqualTo(100);
        });
    }
}
