package io.github.redisid.entity;

import io.github.redisid.RedisIdGenerator;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** A field that carries {@link RedisId}. Every adapter gets its IDs here. */
record MarkedField(Field field, String table) {

    private static final ClassValue<List<MarkedField>> BY_CLASS = new ClassValue<>() {
        @Override
        protected List<MarkedField> computeValue(Class<?> type) {
            List<MarkedField> fields = new ArrayList<>();
            ReflectionUtils.doWithFields(
                    type, field -> fields.add(of(field)), field -> field.isAnnotationPresent(RedisId.class));
            return List.copyOf(fields);
        }
    };

    static List<MarkedField> in(Class<?> type) {
        return BY_CLASS.get(type);
    }

    static MarkedField of(Field field) {
        MarkedField marked =
                new MarkedField(field, field.getAnnotation(RedisId.class).value());
        Class<?> type = field.getType();
        if (type != String.class && type != Long.class && type != long.class) {
            throw marked.refusal(
                    "its type " + type.getSimpleName() + " cannot hold an ID", "Make it a String or a Long.");
        }
        if (Modifier.isStatic(field.getModifiers())) {
            throw marked.refusal("it is static", "Mark an instance field.");
        }
        ReflectionUtils.makeAccessible(field);
        return marked;
    }

    static boolean isUnset(@Nullable Object value) {
        return value == null || value.equals("") || value.equals(0L);
    }

    String name() {
        return field.getName();
    }

    boolean holdsText() {
        return field.getType() == String.class;
    }

    @Nullable
    Object get(Object owner) {
        return ReflectionUtils.getField(field, owner);
    }

    void set(Object owner, @Nullable Object value) {
        ReflectionUtils.setField(field, owner, value);
    }

    /** The owner is the object that declares the field. An HQL insert has none. */
    Object nextValue(RedisIdGenerator ids, @Nullable Object owner) {
        return nextValues(ids, Collections.singletonList(owner)).get(0);
    }

    /** One ID for each owner, in one round trip. */
    List<?> nextValues(RedisIdGenerator ids, List<? extends @Nullable Object> owners) {
        int count = owners.size();
        List<Object> values = new ArrayList<>(count > 1 ? batch(ids, count) : List.of());
        // Also serves a test's stand-in that answers only the calls for one ID.
        while (values.size() < count) {
            values.add(holdsText() ? ids.nextId(table) : (Object) ids.nextLongId(table));
        }
        return values;
    }

    private List<?> batch(RedisIdGenerator ids, int count) {
        if (holdsText()) {
            return ids.nextIds(table, count);
        }
        long[] numbers = ids.nextLongIds(table, count);
        return numbers == null ? List.of() : Arrays.stream(numbers).boxed().toList();
    }

    /** Makes no call to Redis. */
    void checkTable(RedisIdGenerator ids) {
        try {
            ids.nextLongIds(table, 0);
        } catch (IllegalArgumentException e) {
            throw refusal("that table cannot be used", String.valueOf(e.getMessage()));
        }
    }

    IllegalArgumentException refusal(String cause, String remedy) {
        return new IllegalArgumentException("@RedisId(\"" + table + "\") cannot fill "
                + field.getDeclaringClass().getName() + "." + name() + ", because " + cause + ". " + remedy);
    }
}
