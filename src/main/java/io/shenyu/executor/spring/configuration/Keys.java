package io.shenyu.executor.spring.configuration;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.spring.configuration.BlockingTaskProperties.DomainProperties;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/** The keys that exist at one level of the configuration, in their canonical spelling, with their types. */
record Keys(Map<String, Class<?>> types) {
    static final Keys OF_EXECUTOR = new Keys(typesOf(BlockingTaskProperties.class, ""));
    static final Keys OF_DOMAIN = new Keys(typesOf(DomainProperties.class, ""));

    /** Returns the key that these words spell. */
    Optional<String> find(List<String> words) {
        return Spelling.match(String.join(".", words), types.keySet());
    }

    Class<?> typeOf(String key) {
        return requireNonNull(types.get(key));
    }

    InvalidSettingException unknown(TypedProperty property, List<String> words) {
        return new InvalidSettingException(
                "The property " + property.describe() + " is unknown.",
                Spelling.suggestion(String.join(".", words), types.keySet()) + "The keys at this level are "
                        + String.join(", ", types.keySet()) + ".");
    }

    private static Map<String, Class<?>> typesOf(Class<?> record, String prefix) {
        Map<String, Class<?>> types = new LinkedHashMap<>();
        for (RecordComponent component : record.getRecordComponents()) {
            String key = prefix + DataObjectPropertyName.toDashedForm(component.getName());
            types.put(key, component.getType());
            if (component.getType().isRecord()) {
                types.putAll(typesOf(component.getType(), key + "."));
            }
        }
        return types;
    }
}
