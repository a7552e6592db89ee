package io.github.redisid.entity;

import io.github.redisid.RedisIdGenerator;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** A field that carries {@link RedisId}. */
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
        Class<?> type = field.getType();
        if (type != String.class && type != Long.class && type != long.class) {
            throw new IllegalArgumentException(
                    "@RedisId is on " + field.getDeclaringClass().getName() + "." + field.getName() + ", whose type "
                            + type.getSimpleName() + " cannot hold an ID. Make it a String or a Long.");
        }
        ReflectionUtils.makeAccessible(field);
        return new MarkedField(field, field.getAnnotation(RedisId.class).value());
    }

    boolean isUnset(@Nullable Object value) {
        return value == null || value.equals("") || (field.getType() == long.class && value.equals(0L));
    }

    boolean isUnsetIn(Object entity) {
        return isUnset(ReflectionUtils.getField(field, entity));
    }

    Object nextValue(RedisIdGenerator ids) {
        return field.getType() == String.class ? ids.nextId(table) : (Object) ids.nextLongId(table);
    }
}
