package io.github.redisid.entity;

import io.github.redisid.RedisIdGenerator;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Fills marked fields before MyBatis or MyBatis-Plus builds an insert. MyBatis-Plus's own hook, an {@code
 * IdentifierGenerator} bean, would take over the unmarked entities too.
 */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
final class MyBatisAdapter implements Interceptor {

    private final Supplier<RedisIdGenerator> ids;

    MyBatisAdapter(Supplier<RedisIdGenerator> ids) {
        this.ids = ids;
    }

    @Override
    public Object intercept(Invocation invocation) throws ReflectiveOperationException {
        if (((MappedStatement) invocation.getArgs()[0]).getSqlCommandType() == SqlCommandType.INSERT) {
            Object parameter = invocation.getArgs()[1];
            // Several arguments, or a named one, arrive as a map.
            if (parameter instanceof Map<?, ?> arguments) {
                arguments.values().forEach(this::fillAll);
            } else {
                fillAll(parameter);
            }
        }
        return invocation.proceed();
    }

    private void fillAll(@Nullable Object argument) {
        if (argument instanceof Collection<?> entities) {
            entities.forEach(this::fillAll);
        } else if (argument instanceof Object[] entities) {
            fillAll(Arrays.asList(entities));
        } else if (argument != null) {
            for (MarkedField marked : MarkedField.in(argument.getClass())) {
                if (marked.isUnsetIn(argument)) {
                    ReflectionUtils.setField(marked.field(), argument, marked.nextValue(ids.get()));
                }
            }
        }
    }
}
