package consumer;

import io.github.redisid.entity.RedisId;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.util.Assert;

/** Hibernate 6 on Boot 3, and 7 on Boot 4. */
@SpringBootApplication
@EnableJpaRepositories(considerNestedRepositories = true)
public class JpaApp {

    @Entity(name = "purchase")
    static class Purchase {
        @Id
        @RedisId("ORDER")
        Long id;

        @RedisId("INVOICE")
        @Column(nullable = false)
        String invoice;
    }

    interface Purchases extends JpaRepository<Purchase, Long> {}

    public static void main(String[] args) {
        try (var context = SpringApplication.run(JpaApp.class, args)) {
            Purchases purchases = context.getBean(Purchases.class);
            List<Purchase> saved = purchases.saveAll(List.of(new Purchase(), new Purchase()));
            Purchase second = purchases.findById(saved.get(1).id).orElseThrow();
            Assert.state(second.id % 100_000_000 == 2 && second.invoice.endsWith("00000002"), "Not the second IDs");

            Purchase imported = new Purchase();
            imported.id = 7L;
            imported.invoice = "OLD-1";
            purchases.save(imported);
            Assert.state(
                    purchases.findById(7L).orElseThrow().invoice.equals("OLD-1"), "A value that was set was replaced");
        }
        System.out.println("consumer passed");
    }
}
