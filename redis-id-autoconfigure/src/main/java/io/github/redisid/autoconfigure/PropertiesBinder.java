package io.github.redisid.autoconfigure;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;

/** Binds the settings as people type them, and refuses those whose meaning was lost on the way. */
final class PropertiesBinder {

    private static final Pattern PADDING = Pattern.compile("^[\\s\\h]+|[\\s\\h]+$");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

    private PropertiesBinder() {}

    static RedisIdProperties bind(Environment environment) {
        SettingNames.check(environment);
        PlaceholdersResolver placeholders = new PropertySourcesPlaceholdersResolver(environment);
        Binder binder = new Binder(
                ConfigurationPropertySources.get(environment), value -> tidy(placeholders.resolvePlaceholders(value)));
        try {
            return binder.bindOrCreate(RedisIdProperties.PREFIX, Bindable.of(RedisIdProperties.class), new TextCheck());
        } catch (BindException e) {
            throw explain(e);
        }
    }

    /** A properties file keeps trailing spaces and quotes, where YAML drops them. */
    private static @Nullable Object tidy(@Nullable Object value) {
        if (!(value instanceof CharSequence text)) {
            return value;
        }
        String bare = PADDING.matcher(text).replaceAll("");
        return QUOTED.matcher(bare).matches() ? bare.substring(1, bare.length() - 1) : bare;
    }

    private static InvalidSetupException explain(BindException failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        if (cause instanceof InvalidSetupException explained) {
            return explained;
        }
        ConfigurationProperty property = failure.getProperty();
        if (cause instanceof UnboundConfigurationPropertiesException || property == null) {
            return new InvalidSetupException(
                    failure.getName() + " cannot be read: " + cause.getMessage(),
                    "Number the tables from 0, without gaps, and write each one way only.");
        }
        Class<?> type = failure.getTarget().getType().toClass();
        return new InvalidSetupException(
                failure.getName() + " is \"" + property.getValue() + "\", which cannot be read.",
                "Write " + expected(type) + ".");
    }

    private static String expected(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(value -> value.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(" or "));
        }
        if (type == Duration.class) {
            return "a whole number and a unit, such as 2s or 500ms";
        }
        return type == boolean.class ? "true or false" : type == BigDecimal.class ? "a whole number" : "text in quotes";
    }

    /** YAML turns 007 into 7 and NO into false before we see them, and a placeholder with no value stays as it is. */
    private static final class TextCheck implements BindHandler {

        @Override
        public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
            Class<?> type = target.getType().toClass();
            if (type == String.class || type == RedisIdProperties.Table.class || type == List.class) {
                for (ConfigurationPropertySource source : context.getSources()) {
                    ConfigurationProperty property = source.getConfigurationProperty(name);
                    if (property != null) {
                        requireText(name, property.getValue());
                        break;
                    }
                }
            }
            return target;
        }

        private static void requireText(ConfigurationPropertyName name, Object value) {
            if (value instanceof Number || value instanceof Boolean) {
                throw new InvalidSetupException(
                        name + " was read as " + value
                                + ", not as text, which may have changed it: YAML reads 007 as 7, and NO as false.",
                        "Put the value in quotes.");
            }
        }

        @Override
        public Object onSuccess(
                ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
            if (result instanceof String text && text.contains("${")) {
                throw new InvalidSetupException(
                        name + " is \"" + text + "\", whose placeholder has no value.",
                        "Define it, or give it a default.");
            }
            return result;
        }
    }
}
