package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.StringUtils;

/**
 * One of our properties as the user typed it, before anyone has decided what it means.
 *
 * @param words the parts of the key that follow the prefix
 * @param value as text, so that a YAML {@code 1.5} is refused where Boot would round it to an integer
 * @param fromVariable whether it is an environment variable, whose underscores may stand for dots or for hyphens
 */
record TypedProperty(ConfigurationProperty property, List<String> words, String value, boolean fromVariable) {
    private static final int PREFIX_WORDS = 3;

    /** Returns the properties of one source that are under our prefix, or under a misspelling of it. */
    static List<TypedProperty> allIn(ConfigurationPropertySource source, PlaceholdersResolver placeholders) {
        List<TypedProperty> found = new ArrayList<>();
        if (source instanceof IterableConfigurationPropertySource names) {
            boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
            for (ConfigurationPropertyName name : names) {
                ConfigurationProperty property = isOurs(name) ? source.getConfigurationProperty(name) : null;
                if (property != null) {
                    String value = String.valueOf(placeholders.resolvePlaceholders(text(property.getValue())));
                    List<String> words = words(name, PREFIX_WORDS, name.getNumberOfElements());
                    found.add(new TypedProperty(property, words, value.strip(), variables));
                }
            }
        }
        return found;
    }

    boolean hasExactPrefix() {
        return Spelling.bare(prefix(property.getName())).equals(Spelling.bare(PREFIX));
    }

    /** Returns the key and the place where it was set, for a message. */
    String describe() {
        ConfigurationPropertyName name = property.getName();
        String key = String.join(".", words(name, 0, name.getNumberOfElements()));
        return "'" + key + "'" + (property.getOrigin() == null ? "" : " (" + property.getOrigin() + ")");
    }

    private static boolean isOurs(ConfigurationPropertyName name) {
        return name.getNumberOfElements() >= PREFIX_WORDS && Spelling.nearlySame(prefix(name), PREFIX);
    }

    private static String prefix(ConfigurationPropertyName name) {
        return String.join(".", words(name, 0, PREFIX_WORDS));
    }

    private static List<String> words(ConfigurationPropertyName name, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(index -> name.getElement(index, Form.ORIGINAL))
                .toList();
    }

    private static String text(Object value) {
        if (value instanceof Collection<?> items) {
            return StringUtils.collectionToCommaDelimitedString(items);
        }
        return value instanceof Map<?, ?> map && map.isEmpty() ? "" : value.toString();
    }
}
