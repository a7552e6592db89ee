package io.github.redisid;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String ROOT = "io.github.redisid";
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/redisid/local/"))
            .importPackages(ROOT);

    @Test
    void dependenciesPointTowardTheApi() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("api")
                .definedBy(ROOT)
                .layer("core")
                .definedBy(ROOT + ".core")
                .layer("autoconfigure")
                .definedBy(ROOT + ".autoconfigure")
                .layer("actuate")
                .definedBy(ROOT + ".actuate")
                .layer("entity")
                .definedBy(ROOT + ".entity")
                .whereLayer("core")
                .mayOnlyAccessLayers("api")
                .whereLayer("entity")
                .mayOnlyAccessLayers("api")
                .whereLayer("autoconfigure")
                .mayOnlyAccessLayers("api", "core")
                .whereLayer("actuate")
                .mayOnlyAccessLayers("api", "core")
                .ensureAllClassesAreContainedInArchitecture()
                .check(CODE);
    }

    @Test
    void theApiUsesOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage(ROOT)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ROOT, "java..", "org.jspecify..")
                .check(CODE);
    }

    @Test
    void theCoreKnowsNothingOfBootMetersOrOrms() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".core")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework.boot..",
                        "io.micrometer..",
                        "org.hibernate..",
                        "org.apache.ibatis..",
                        "org.springframework.data.relational..")
                .check(CODE);
    }

    @Test
    void onlyTheseTypesArePublic() {
        Stream<String> names = CODE.stream()
                .filter(type -> type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
                .map(type -> type.getName().substring(ROOT.length() + 1));
        assertThat(names)
                .containsExactlyInAnyOrder(
                        // The API.
                        "RedisIdGenerator",
                        "RedisIdCleaner",
                        "ParsedId",
                        "RedisIdException",
                        "RedisIdTimeoutException",
                        "RedisIdExhaustedException",
                        "entity.RedisId",
                        // Names for spring.autoconfigure.exclude and for test slices.
                        "autoconfigure.RedisIdAutoConfiguration",
                        "actuate.RedisIdActuatorAutoConfiguration",
                        "entity.RedisIdEntityAutoConfiguration",
                        // Reached from another package, or by Hibernate.
                        "core.Engine",
                        "core.Settings",
                        "core.TableSettings",
                        "core.TableStatus",
                        "entity.HibernateAdapter",
                        "entity.HibernateSetup");
    }
}
