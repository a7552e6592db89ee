package io.github.redisid.autoconfigure;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What the starter reaches by name, for ahead-of-time builds. */
final class RedisIdRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources().registerPattern("io/github/redisid/core/*.lua");
        BindableRuntimeHintsRegistrar.forTypes(RedisIdProperties.class).registerHints(hints);
        hints.reflection()
                .registerType(RedisIdProperties.Table.class, MemberCategory.INVOKE_PUBLIC_METHODS)
                .registerType(CleanerSchedule.class, MemberCategory.INVOKE_DECLARED_METHODS);
        registerField(hints, RedisLockRegistry.class, "supportsCasCadOperations");
        if (ClassUtils.isPresent("io.lettuce.core.RedisClient", loader)) {
            registerField(hints, LettuceConnectionFactory.class, "configuration");
        }
    }

    private static void registerField(RuntimeHints hints, Class<?> type, String name) {
        Field field = ReflectionUtils.findField(type, name);
        if (field != null) {
            hints.reflection().registerField(field);
        }
    }
}
