package io.github.redisid.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.OneToMany;
import jakarta.persistence.PrePersist;
import jakarta.persistence.Transient;
import jakarta.persistence.Version;
import jakarta.validation.ConstraintViolationException;
import jakarta.validation.constraints.NotNull;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class HibernateLifeCycleTest extends LifeCycleTest {

    @Override
    ApplicationContextRunner sales() {
        return jpa(Sale.class);
    }

    @Override
    ApplicationContextRunner typos() {
        return jpa(Typo.class);
    }

    @Override
    ApplicationContextRunner shipments() {
        return jpa(Shipment.class);
    }

    @Override
    void insert(Shipment shipment) {
        repository(Shipment.class).save(shipment);
    }

    @Override
    void createTables() {}

    @Override
    void insert(Sale sale) {
        repository(Sale.class).save(sale);
    }

    @Override
    void update(Sale sale) {
        repository(Sale.class).save(sale);
    }

    private SessionFactory hibernate() {
        return context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
    }

    private <T> T store(T entity, boolean merge) {
        if (merge) {
            return entityManager().merge(entity);
        }
        entityManager().persist(entity);
        return entity;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changesBeforeAndAfterTheFlushReachTheRow(boolean merge) {
        run(() -> {
            Sale[] sales = inTransaction(() -> {
                Sale[] stored =
                        Stream.generate(() -> store(new Sale(), merge)).limit(3).toArray(Sale[]::new);
                stored[0].status = "EARLY";
                stored[1].invoice = "MINE";
                entityManager().flush();
                stored[2].status = "LATE";
                return stored;
            });
            assertThat(sales).extracting(sale -> sale.invoice).containsExactly(invoice(0), "MINE", invoice(2));
            assertStored(sales);
        });
    }

    @Test
    void anOriginalWithoutAKeyGivesEachMergeItsOwnIds() {
        run(() -> {
            Sale template = new Sale();
            Sale first = inTransaction(() -> store(template, true));
            Sale second = inTransaction(() -> store(template, true));
            assertThat(row(template.invoice, second.invoice)).isEqualTo(row(null, invoice(1)));
            assertStored(first, second);
        });
    }

    @Test
    void aRowWithTheKeyZeroIsNotOverwritten() {
        run(() -> {
            sql().execute("insert into sale (id, invoice) values (0, 'OLD-1')");
            Sale sale = sale(0L, null);
            commit(() -> insert(sale));
            assertStored(sale(0L, "OLD-1"), sale);
        });
    }

    @Test
    void validationStillRefusesANumberThatWasRemoved() {
        run(() -> {
            Sale sale = inTransaction(() -> store(new Sale(), false));
            assertThatThrownBy(() -> commit(() -> store(sale, true).invoice = null))
                    .hasRootCauseInstanceOf(ConstraintViolationException.class);
            assertStored(sale);
        });
    }

    @Test
    void insertsAreStillBatched() {
        run(
                sales().withPropertyValues(
                                "spring.jpa.properties.hibernate.jdbc.batch_size=100",
                                "spring.jpa.properties.hibernate.generate_statistics=true"),
                () -> {
                    Sale[] sales = Stream.generate(Sale::new).limit(1000).toArray(Sale[]::new);
                    commit(() -> repository(Sale.class).saveAll(List.of(sales)));
                    assertThat(sales[999].invoice).isEqualTo(invoice(999));
                    assertStored(sales);
                    assertThat(hibernate().getStatistics().getPrepareStatementCount())
                            .isLessThanOrEqualTo(10);
                });
    }

    @Entity(name = "cart")
    static class Cart extends Keyed {
        @Version
        Long version;

        @OneToMany(cascade = CascadeType.ALL)
        List<Sale> sales = new ArrayList<>();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void cascadesFillChildrenAtSaveAtFlushAndAtMerge(boolean merge) {
        run(jpa(Cart.class, Sale.class), () -> {
            Cart cart = inTransaction(() -> {
                Cart fresh = new Cart();
                fresh.sales.add(new Sale());
                Cart stored = store(fresh, merge);
                stored.sales.get(0).status = "PAID";
                stored.sales.add(new Sale());
                return stored;
            });
            cart.sales.addAll(List.of(new Sale(), sale(0L, ""), sale(0L, "")));
            Cart merged = inTransaction(() -> store(cart, true));
            assertThat(merged.sales).extracting(sale -> sale.invoice).hasSize(5).endsWith(invoice(4));
            assertStored(merged.sales.toArray(Sale[]::new));
        });
    }

    @Entity(name = "visit")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Visit {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @RedisId("ORDER")
        long number;
    }

    @Entity(name = "repair")
    static class Repair extends Visit {
        @NotNull
        @Column(nullable = false, updatable = false)
        @RedisId("INVOICE")
        String invoice;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubclassWithAKeyFromTheDatabaseIsFilled(boolean merge) {
        run(jpa(Visit.class, Repair.class), () -> {
            Repair repair = inTransaction(() -> store(new Repair(), merge));
            assertThat(row(repair.id, repair.number, repair.invoice)).isEqualTo(row(1L, FIRST, invoice(0)));
            assertRows(
                    "select v.id, number, invoice from visit v join repair r on r.id = v.id",
                    row(repair.id, repair.number, repair.invoice));
        });
    }

    @Embeddable
    record Label(@RedisId("COMMON") Long code, int copies) {}

    @Embeddable
    static class Billing {
        @RedisId("INVOICE")
        String invoice;

        String payer;

        Label label;
    }

    @Entity(name = "parcel")
    static class Parcel extends Keyed {
        Billing billing;
    }

    private void assertParcels(Parcel... parcels) {
        assertRows(
                "select id, invoice, payer, code, copies from parcel order by id",
                Stream.of(parcels)
                        .map(p -> row(
                                p.id,
                                p.billing.invoice,
                                p.billing.payer,
                                p.billing.label.code(),
                                p.billing.label.copies()))
                        .toArray(List<?>[]::new));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void embeddedValuesAreFilledAndKeepTheirChanges(boolean merge) {
        run(jpa(Parcel.class), () -> {
            Parcel given = new Parcel();
            given.billing = new Billing();
            given.billing.label = new Label(null, 2);
            Parcel changed = inTransaction(() -> {
                Parcel stored = store(given, merge);
                stored.billing.payer = "Ada";
                return stored;
            });
            Parcel empty = inTransaction(() -> store(new Parcel(), merge));
            assertThat(row(changed.billing.payer, changed.billing.label, empty.billing.invoice))
                    .isEqualTo(row("Ada", new Label(FIRST, 2), invoice(1)));
            assertParcels(changed, empty);
        });
    }

    @Test
    void aStatelessSessionFillsOnInsertAndNotOnUpsert() {
        run(jpa(Sale.class, Parcel.class), () -> {
            Sale inserted = new Sale();
            Sale upserted = sale(7L, "");
            Parcel parcel = new Parcel();
            hibernate().inStatelessTransaction(session -> {
                session.insert(inserted);
                session.insert(parcel);
                session.upsert(upserted);
            });
            assertThat(row(inserted.invoice, parcel.billing.invoice, upserted.invoice))
                    .isEqualTo(row(invoice(0), invoice(1), ""));
            assertStored(upserted, inserted);
            assertParcels(parcel);
        });
    }

    @Test
    void anHqlInsertFillsOnlyTheKey() {
        run(jpa(Purchase.class), () -> {
            commit(() -> entityManager()
                    .createQuery("insert into Purchase (status) values ('A'), ('B')")
                    .executeUpdate());
            assertRows("select id, invoice_number from purchase order by id", row(FIRST, null), row(FIRST + 1, null));
        });
    }

    @Embeddable
    static class ShelfKey {
        String shop = "A";

        @RedisId("ORDER")
        Long number;
    }

    @Entity(name = "shelf")
    static class Shelf {
        @EmbeddedId
        ShelfKey id = new ShelfKey();
    }

    static class SlotKey {
        String shop;
        Long number;
    }

    @Entity(name = "slot")
    @IdClass(SlotKey.class)
    static class Slot {
        @Id
        String shop = "A";

        @Id
        @RedisId("ORDER")
        Long number;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPartOfACompositeKeyIsFilled(boolean merge) {
        run(jpa(Shelf.class, Slot.class), () -> {
            Shelf shelf = inTransaction(() -> store(new Shelf(), merge));
            Slot slot = inTransaction(() -> store(new Slot(), merge));
            assertThat(row(shelf.id.number, slot.number)).isEqualTo(row(FIRST, FIRST + 1));
            assertRows("select shop, number from shelf", row("A", shelf.id.number));
            assertRows("select shop, number from slot", row("A", slot.number));
        });
    }

    @Entity(name = "ticket")
    static class Ticket {
        @Id
        @RedisId("INVOICE")
        String id = "";

        @RedisId("ORDER")
        String number;

        @PrePersist
        void deriveNumber() {
            number = number == null ? "T-" + id : "too late";
        }
    }

    @Test
    void aPrePersistMethodSeesTheKeyAndMaySetAField() {
        run(jpa(Ticket.class), () -> {
            Ticket ticket = inTransaction(() -> repository(Ticket.class).save(new Ticket()));
            assertThat(ticket.number).isEqualTo("T-" + invoice(0));
            assertRows("select id, number from ticket", row(ticket.id, ticket.number));
        });
    }

    @Entity(name = "doubled")
    static class Doubled {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @RedisId("ORDER")
        Long id;
    }

    @Test
    void aGeneratedValueBesideItIsIgnored() {
        run(jpa(Doubled.class), () -> {
            Doubled doubled = inTransaction(() -> store(new Doubled(), false));
            assertThat(doubled.id).isEqualTo(FIRST);
            assertRows("select id from doubled", row(doubled.id));
        });
    }

    @Entity(name = "read_only")
    static class ReadOnly extends Keyed {
        @Column(insertable = false)
        @RedisId("INVOICE")
        String invoice;
    }

    @Entity(name = "unmapped")
    static class Unmapped extends Keyed {
        @Transient
        @RedisId("INVOICE")
        String invoice;
    }

    @Entity(name = "crate")
    static class Crate extends Keyed {
        @ElementCollection
        List<Label> labels;
    }

    @Test
    void aFieldThatWouldNotReachItsRowStopsStartUp() {
        assertStops(jpa(ReadOnly.class), "ReadOnly.invoice", "insertable = false");
        assertStops(jpa(Unmapped.class), "Unmapped.invoice", "@Transient");
        assertStops(jpa(Crate.class), "Label.code", "@ElementCollection", "Crate.labels");
        assertStops(
                sales().withPropertyValues("spring.jpa.properties.hibernate.jpa_callbacks.enabled=false"),
                "hibernate.jpa_callbacks.enabled is false");
    }
}
