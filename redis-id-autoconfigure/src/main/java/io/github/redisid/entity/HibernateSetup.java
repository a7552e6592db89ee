package io.github.redisid.entity;

import io.github.redisid.RedisIdGenerator;
import jakarta.persistence.Id;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.ResourceStreamLocator;
import org.hibernate.boot.spi.AdditionalMappingContributions;
import org.hibernate.boot.spi.AdditionalMappingContributor;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.InFlightMetadataCollector;
import org.hibernate.boot.spi.MetadataBuildingContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.SimpleValue;
import org.hibernate.resource.beans.spi.ManagedBeanRegistry;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;
import org.springframework.util.function.SingletonSupplier;

/**
 * Hooks into Hibernate for the entities that have marked fields, and adds nothing where there are none. Public only for
 * Hibernate, which loads it as a service, also in test slices.
 */
public final class HibernateSetup implements AdditionalMappingContributor, Integrator {

    @Override
    public String getContributorName() {
        return "redis-id";
    }

    /** Callbacks must be added here: Hibernate has read them before it calls an integrator. */
    @Override
    public void contribute(
            AdditionalMappingContributions contributions,
            InFlightMetadataCollector metadata,
            ResourceStreamLocator resources,
            MetadataBuildingContext context) {
        for (PersistentClass entity : metadata.getEntityBindingMap().values()) {
            List<FieldPath> paths = HibernateMapping.pathsIn(entity);
            if (!paths.isEmpty()) {
                HibernatePrePersist.addTo(entity, paths);
            }
            // Hibernate 6.4 would take every entity that has a key for detached. Later versions set this themselves.
            if (paths.stream().anyMatch(path -> path.marked().field().isAnnotationPresent(Id.class))
                    && entity.getIdentifier() instanceof SimpleValue key) {
                key.setNullValue("undefined");
            }
        }
    }

    @Override
    public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
        Map<Class<?>, List<FieldPath>> pathsByClass = new HashMap<>();
        for (PersistentClass entity : metadata.getEntityBindings()) {
            List<FieldPath> paths = HibernateMapping.pathsIn(entity);
            if (paths.isEmpty()) {
                continue;
            }
            if (!factory.getSessionFactoryOptions().areJPACallbacksEnabled()) {
                throw paths.get(0).marked().refusal("hibernate.jpa_callbacks.enabled is false", "Remove that setting.");
            }
            pathsByClass.put(entity.getMappedClass(), paths);
        }
        if (!pathsByClass.isEmpty()) {
            Supplier<RedisIdGenerator> ids = SingletonSupplier.of(() -> HibernateAdapter.generatorIn(
                    factory.getServiceRegistry().requireService(ManagedBeanRegistry.class)));
            new HibernateEvents(pathsByClass, ids)
                    .listenTo(factory.getEventEngine().getListenerRegistry());
        }
    }

    /** Abstract in Hibernate 6. */
    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {}
}
