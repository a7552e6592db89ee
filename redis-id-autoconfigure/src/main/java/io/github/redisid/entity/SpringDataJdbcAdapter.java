package io.github.redisid.entity;

import io.github.redisid.RedisIdGenerator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.conversion.DbAction;
import org.springframework.data.relational.core.conversion.MutableAggregateChange;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.mapping.event.BeforeSaveCallback;

/** Fills the marked fields of the new entities in an aggregate. Records and other immutable entities are copied. */
final class SpringDataJdbcAdapter implements BeforeConvertCallback<Object>, BeforeSaveCallback<Object> {

    private final Supplier<RedisIdGenerator> ids;
    private final Supplier<List<RelationalMappingContext>> mappings;

    SpringDataJdbcAdapter(Supplier<RedisIdGenerator> ids, Supplier<List<RelationalMappingContext>> mappings) {
        this.ids = ids;
        this.mappings = mappings;
    }

    /** The last moment at which a primary key can be set. */
    @Override
    public Object onBeforeConvert(Object aggregate) {
        return fill(aggregate, false);
    }

    /** An entity that brings its own key does not look new; only now does it show that it is being inserted. */
    @Override
    public Object onBeforeSave(Object aggregate, MutableAggregateChange<Object> change) {
        List<DbAction<?>> actions = new ArrayList<>();
        change.forEachAction(actions::add);
        return actions.stream().anyMatch(DbAction.InsertRoot.class::isInstance) ? fill(aggregate, true) : aggregate;
    }

    private Object fill(Object entity, boolean inserting) {
        RelationalPersistentEntity<?> mapping = mappingOf(entity.getClass());
        if (mapping == null) {
            return entity;
        }
        PersistentPropertyAccessor<Object> properties = mapping.getPropertyAccessor(entity);
        List<MarkedField> fields = MarkedField.in(entity.getClass());
        boolean isNew = !fields.isEmpty() && (inserting || mapping.isNew(entity));
        for (MarkedField marked : fields) {
            if (isNew && marked.isUnsetIn(entity)) {
                properties.setProperty(
                        mapping.getRequiredPersistentProperty(marked.field().getName()), marked.nextValue(ids.get()));
            }
        }
        for (RelationalPersistentProperty property : mapping) {
            Object before = property.isEntity() ? properties.getProperty(property) : null;
            Object after = before == null ? null : fillChildren(before);
            if (after != before) {
                properties.setProperty(property, after);
            }
        }
        return properties.getBean();
    }

    /** Returns the same object unless a child had to be copied. */
    private Object fillChildren(Object value) {
        Collection<?> children = value instanceof Map<?, ?> map
                ? map.values()
                : value instanceof Collection<?> many ? many : List.of(value);
        IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
        for (Object child : children) {
            Object filled = child == null ? null : fill(child, false);
            if (filled != child) {
                copies.put(child, filled);
            }
        }
        if (copies.isEmpty()) {
            return value;
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> filled = new LinkedHashMap<>(map);
            filled.replaceAll((key, child) -> copies.getOrDefault(child, child));
            return filled;
        }
        List<Object> filled = children.stream()
                .map(child -> copies.getOrDefault(child, child))
                .collect(Collectors.toCollection(ArrayList::new));
        return value instanceof Set
                ? new LinkedHashSet<>(filled)
                : value instanceof Collection ? filled : filled.get(0);
    }

    private @Nullable RelationalPersistentEntity<?> mappingOf(Class<?> type) {
        return mappings.get().stream()
                .filter(context -> context.hasPersistentEntityFor(type))
                .findFirst()
                .map(context -> context.getPersistentEntity(type))
                .orElse(null);
    }
}
