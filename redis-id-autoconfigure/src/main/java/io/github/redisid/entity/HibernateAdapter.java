package io.github.redisid.entity;

import io.github.redisid.RedisIdGenerator;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.util.EnumSet;
import java.util.Objects;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.resource.beans.spi.ManagedBeanRegistry;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Autowired;

/** Hibernate's generator for {@link RedisId}. It runs before the insert, which keeps JDBC batching. Public only for Hibernate. */
public final class HibernateAdapter implements BeforeExecutionGenerator, AnnotationBasedGenerator<RedisId> {

    private static final long serialVersionUID = 1L;

    private transient @Nullable MarkedField field;
    private transient volatile @Nullable RedisIdGenerator ids;

    /** Hibernate's registry makes a new instance of any class, so it is asked for one that gets the bean injected. */
    public static final class Holder {
        @Autowired
        @Nullable
        RedisIdGenerator ids;
    }

    @Override
    @SuppressWarnings("removal") // The one form that Hibernate 6 and 7 share.
    public void initialize(RedisId annotation, Member member, GeneratorCreationContext context) {
        field = MarkedField.of((Field) member);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session, Object owner, @Nullable Object current, EventType event) {
        MarkedField marked = Objects.requireNonNull(field);
        return current == null || marked.isUnset(current) ? marked.nextValue(ids(session)) : current;
    }

    private RedisIdGenerator ids(SharedSessionContractImplementor session) {
        RedisIdGenerator known = ids;
        if (known == null) {
            known = session.getFactory()
                    .getServiceRegistry()
                    .requireService(ManagedBeanRegistry.class)
                    .getBean(Holder.class)
                    .getBeanInstance()
                    .ids;
            if (known == null) {
                throw new IllegalStateException(
                        "@RedisId found no RedisIdGenerator bean. Provide one, and if you build the"
                                + " EntityManagerFactory by hand, set hibernate.resource.beans.container to a SpringBeanContainer.");
            }
            ids = known;
        }
        return known;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EnumSet.of(EventType.INSERT);
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return true;
    }

    @Override
    public boolean allowMutation() {
        return true;
    }
}
