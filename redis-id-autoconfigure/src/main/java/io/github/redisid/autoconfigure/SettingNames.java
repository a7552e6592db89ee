package io.github.redisid.autoconfigure;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Refuses names under {@code redis-id} that the binder would pass over in silence. */
final class SettingNames {

    private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of(RedisIdProperties.PREFIX);
    private static final ConfigurationPropertyName SPLIT_ROOT = ConfigurationPropertyName.of("redis.id");
    private static final ConfigurationPropertyName UNDER_SPRING = ConfigurationPropertyName.of("spring.redis-id");
    private static final Pattern OUR_WORDS = Pattern.compile("\\.id\\.(key|zone|time|table|clean|recover).*");
    private static final List<String> KNOWN = List.of(
            "key-prefix",
            "zone",
            "timeout",
            "tables",
            "tables[]",
            "tables[].name",
            "tables[].prefix",
            "tables[].digits",
            "tables[].layout",
            "tables[].mode",
            "cleaner.cron",
            "recovery.enabled",
            "recovery.assume-used",
            "recovery.state-dir");
    private static final Set<String> GROUPS = Set.of("", "cleaner", "recovery");

    private SettingNames() {}

    static void check(Environment environment) {
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (source instanceof IterableConfigurationPropertySource names) {
                boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
                names.stream().filter(UNDER_SPRING::isAncestorOf).findAny().ifPresent(name -> {
                    throw new InvalidSetupException(
                            name + " is not a setting.", "Move redis-id out from under spring, to the top level.");
                });
                if (variables) {
                    names.stream().filter(SPLIT_ROOT::isAncestorOf).forEach(SettingNames::checkSplitVariable);
                }
                names.stream()
                        .filter(name -> ROOT.equals(name) || ROOT.isAncestorOf(name))
                        .forEach(name -> {
                            check(name, source.getConfigurationProperty(name), variables);
                            checkNotShadowed(name, source);
                        });
            }
        }
    }

    private static void check(
            ConfigurationPropertyName name, @Nullable ConfigurationProperty property, boolean isVariable) {
        String path = pathOf(name);
        if (property == null
                || KNOWN.stream().anyMatch(known -> known.replace("-", "").equals(path))
                || (GROUPS.contains(path) && property.getValue().toString().isBlank())) {
            return;
        }
        String origin = property.getOrigin() == null ? "" : " (" + property.getOrigin() + ")";
        String typed = isVariable ? variableOf(name) : name + origin;
        if (path.startsWith("tables.")) {
            throw new InvalidSetupException(
                    typed + " makes redis-id.tables a map, but it is a list.",
                    "Write each table as \"- ORDER\" or \"- { name: ORDER, digits: 6 }\"; in a properties file, as redis-id.tables[0].name=ORDER.");
        }
        throw new InvalidSetupException(typed + " is not a setting.", suggestion(path, isVariable));
    }

    /** REDIS_ID_ binds only with every dash as an underscore. Kubernetes uses that start too, for a service of our name. */
    private static void checkSplitVariable(ConfigurationPropertyName name) {
        String path = "." + pathOf(name);
        if (OUR_WORDS.matcher(path).matches()
                && KNOWN.stream().noneMatch(known -> path.equals(".id." + known.replace('-', '.')))) {
            throw new InvalidSetupException(
                    variableOf(name) + " is not a setting.", suggestion(path.substring(".id.".length()), true));
        }
    }

    /** The binder takes a plain value and passes over whatever is set below it. */
    private static void checkNotShadowed(ConfigurationPropertyName name, ConfigurationPropertySource source) {
        for (ConfigurationPropertyName above = name.getParent(); ROOT.isAncestorOf(above); above = above.getParent()) {
            ConfigurationProperty plain = source.getConfigurationProperty(above);
            if (plain != null && pathOf(above).startsWith("tables")) {
                throw new InvalidSetupException(
                        name + " would be ignored, because " + above + " is set to \"" + plain.getValue() + "\".",
                        "Write a table that has settings in parts only, such as redis-id.tables[0].name and redis-id.tables[0].digits.");
            }
        }
    }

    private static String variableOf(ConfigurationPropertyName name) {
        return name.toString().replace("]", "").replaceAll("[.\\[]", "_").toUpperCase(Locale.ROOT);
    }

    /** The name below the root, without dashes, letter case or list positions. */
    private static String pathOf(ConfigurationPropertyName name) {
        StringBuilder path = new StringBuilder();
        for (int i = 1; i < name.getNumberOfElements(); i++) {
            path.append(
                    name.isNumericIndex(i)
                            ? "[]"
                            : (i > 1 ? "." : "") + name.getElement(i, ConfigurationPropertyName.Form.UNIFORM));
        }
        return path.toString();
    }

    private static String suggestion(String path, boolean isVariable) {
        if (path.equals("enabled")) {
            return "To turn the starter off, define a RedisIdGenerator bean or exclude "
                    + RedisIdAutoConfiguration.class.getName() + ".";
        }
        if (path.startsWith("tables[].")) {
            return "A table is a plain name with no colon after it, or a set of name, prefix, digits, layout and mode.";
        }
        return KNOWN.stream()
                .filter(known -> !known.contains("[]"))
                .map(known -> RedisIdProperties.PREFIX + "." + known)
                .map(known ->
                        isVariable ? known.replace("-", "").replace('.', '_').toUpperCase(Locale.ROOT) : known)
                .collect(Collectors.joining(", ", "Remove it, or use one of ", "."));
    }
}
