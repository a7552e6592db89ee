package io.github.redisid.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.baomidou.mybatisplus.annotation.TableId;
import io.github.redisid.RedisIdTimeoutException;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.MappedSuperclass;
import jakarta.validation.constraints.NotNull;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;

/** The life cycles that every library must pass. Each ends by comparing the stored rows with the objects. */
abstract class LifeCycleTest extends EntityTest {

    @MappedSuperclass
    static class Keyed {
        @Id
        @TableId
        @org.springframework.data.annotation.Id
        @RedisId("ORDER")
        Long id;
    }

    @Entity(name = "sale")
    static class Sale extends Keyed {
        @NotNull
        @RedisId("INVOICE")
        String invoice;

        String status;
    }

    @Entity(name = "typo")
    static class Typo extends Keyed {
        @RedisId("ODRER")
        String number;
    }

    @MappedSuperclass
    static class Stocked extends Keyed {
        String warehouse;
    }

    @Entity(name = "shipment")
    static class Shipment extends Stocked {
        @RedisId(value = "DELIVERY", with = "warehouse", date = "shipped")
        String number;

        @RedisId(value = "SLIP", with = "dock", date = "packed")
        Long slip;

        int dock = 4;
        LocalDate shipped;
        LocalDateTime packed = LocalDateTime.parse("2019-07-28T23:59");
    }

    static final String SALE_TABLE =
            "create table sale (id bigint primary key, invoice varchar(30), status varchar(9))";

    /** An application that knows {@link Sale}. */
    abstract ApplicationContextRunner sales();

    /** An application that knows {@link Typo}. */
    abstract ApplicationContextRunner typos();

    /** An application that knows {@link Shipment}. */
    abstract ApplicationContextRunner shipments();

    abstract void insert(Shipment shipment);

    abstract void createTables();

    abstract void insert(Sale sale);

    abstract void update(Sale sale);

    void run(Runnable test) {
        run(sales(), () -> {
            createTables();
            test.run();
        });
    }

    void assertStored(Sale... sales) {
        assertRows(
                "select id, invoice, status from sale order by id",
                Stream.of(sales)
                        .map(sale -> row(sale.id, sale.invoice, sale.status))
                        .toArray(List<?>[]::new));
    }

    static Sale sale(Long id, String invoice) {
        Sale sale = new Sale();
        sale.id = id;
        sale.invoice = invoice;
        return sale;
    }

    @Test
    void theIdsAreThereAtOnceAndOutliveChanges() {
        run(() -> {
            Sale sale = new Sale();
            commit(() -> {
                insert(sale);
                assertThat(row(sale.id, sale.invoice)).isEqualTo(row(FIRST, invoice(0)));
                sale.status = "PAID";
                update(sale);
            });
            assertStored(sale);
            sale.status = "SENT";
            commit(() -> update(sale));
            assertThat(sale.invoice).isEqualTo(invoice(0));
            assertStored(sale);
        });
    }

    @Test
    void valuesThatAreSetAreKept() {
        run(() -> {
            Sale imported = sale(7L, "OLD-1");
            Sale ownKey = sale(8L, null);
            commit(() -> Stream.of(imported, ownKey).forEach(this::insert));
            assertThat(row(imported.id, imported.invoice, ownKey.id, ownKey.invoice))
                    .isEqualTo(row(7L, "OLD-1", 8L, invoice(0)));
            assertStored(imported, ownKey);
        });
    }

    @Test
    void zeroAndEmptyTextAreNotIds() {
        run(() -> {
            Sale first = sale(0L, "");
            Sale second = sale(0L, "");
            commit(() -> insert(first));
            commit(() -> insert(second));
            assertThat(row(second.id, second.invoice)).isEqualTo(row(FIRST + 1, invoice(1)));
            assertStored(first, second);
        });
    }

    @Test
    void anUpdateTakesNoId() {
        run(() -> {
            sql().execute("insert into sale (id, invoice) values (7, '')");
            Sale old = sale(7L, "");
            old.status = "PAID";
            commit(() -> update(old));
            assertThat(old.invoice).isEmpty();
            assertStored(old);
        });
    }

    @Test
    void aRetryAfterARollbackStoresTheSameIds() {
        run(() -> {
            Sale sale = new Sale();
            assertThatThrownBy(() -> commit(() -> {
                        insert(sale);
                        throw new IllegalStateException("declined");
                    }))
                    .hasMessage("declined");
            assertStored();
            commit(() -> insert(sale));
            assertThat(row(sale.id, sale.invoice)).isEqualTo(row(FIRST, invoice(0)));
            assertStored(sale);
        });
    }

    @Test
    void nothingIsStoredWithoutRedis() {
        run(sales().withPropertyValues("redis-id.timeout=300ms"), () -> {
            createTables();
            redis.kill();
            Sale sale = sale(7L, null);
            assertThatThrownBy(() -> commit(() -> insert(sale)))
                    .matches(e -> Stream.iterate(e, cause -> cause != null, Throwable::getCause)
                            .anyMatch(RedisIdTimeoutException.class::isInstance));
            assertThat(sale.invoice).isNull();
            assertStored();
        });
    }

    void runWithShipments(ApplicationContextRunner app, Runnable test) {
        run(withDeliveries(app), () -> {
            sql().execute("create table if not exists shipment (id bigint primary key, number varchar(30), slip bigint,"
                    + " warehouse varchar(9), dock int, shipped date, packed timestamp)");
            test.run();
        });
    }

    static Shipment shipment(String warehouse, String shipped) {
        Shipment shipment = new Shipment();
        shipment.warehouse = warehouse;
        shipment.shipped = shipped == null ? null : LocalDate.parse(shipped);
        return shipment;
    }

    void assertShipped(List<Shipment> shipments, String... numbers) {
        assertThat(shipments).extracting(shipment -> shipment.number).containsExactly(numbers);
        assertRows(
                "select id, number, slip from shipment order by id",
                shipments.stream()
                        .map(each -> row(each.id, each.number, each.slip))
                        .toArray(List<?>[]::new));
    }

    @Test
    void valuesAndDateComeFromTheEntity() {
        runWithShipments(shipments(), () -> {
            List<Shipment> shipments = List.of(
                    shipment("SH", "2019-07-01"),
                    shipment("BJ", "2019-07-01"),
                    shipment("SH", "2019-06-30"),
                    shipment("SH", "2019-07-02"));
            commit(() -> shipments.forEach(this::insert));
            assertThat(shipments.get(3).slip).isEqualTo(190728_04_004L);
            assertShipped(
                    shipments, "DN-SH-201907-0001", "DN-BJ-201907-0001", "DN-SH-201906-0001", "DN-SH-201907-0002");
        });
    }

    @Test
    void aBadValueOrDateTakesNoNumberForAnyOfTheFields() {
        runWithShipments(shipments(), () -> {
            assertThatThrownBy(() -> commit(() -> insert(shipment("SH", null))))
                    .hasStackTraceContaining("Shipment.number, because its shipped is null");
            assertThatThrownBy(() -> commit(() -> insert(shipment(null, "2019-07-30"))))
                    .hasStackTraceContaining("Shipment.number, because its warehouse is null");
            Shipment longAgo = shipment("SH", "2019-07-30");
            longAgo.packed = LocalDateTime.parse("2010-01-01T00:00");
            assertThatThrownBy(() -> commit(() -> insert(longAgo))).hasStackTraceContaining("days from today");
            Shipment whole = shipment("SH", "2019-07-30");
            commit(() -> insert(whole));
            assertThat(whole.slip).isEqualTo(190728_04_001L);
            assertShipped(List.of(whole), "DN-SH-201907-0001");
        });
    }

    @ParameterizedTest
    @CsvSource({
        "pattern={date:yyMMdd}{gate:2}{seq:3}, no value called",
        "pattern={date:yyMMdd}{dock:2}{gate:2}{seq:3}, gate of table SLIP is missing",
        "pattern={dock:2}{seq:3}, prints no date",
        "recovery=jump, takes no date"
    })
    void aTableThatDoesNotSuitTheFieldsStopsStartUp(String setting, String cause) {
        assertStops(
                withDeliveries(shipments()).withPropertyValues("redis-id.tables[3]." + setting),
                "Shipment.slip",
                cause);
    }

    @Test
    void anUnlistedTableStopsStartUp() {
        assertStops(typos(), "Typo.number", "ODRER is not listed", "ORDER, INVOICE");
    }

    static void assertStops(ApplicationContextRunner app, String... words) {
        app.run(started -> {
            assertThat(started).hasFailed();
            assertThat(NestedExceptionUtils.getMostSpecificCause(started.getStartupFailure()))
                    .hasMessageContainingAll(words);
        });
    }
}
