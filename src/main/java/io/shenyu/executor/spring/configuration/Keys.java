package io.shenyu.executor.spring.configuration;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/** The keys that exist at one level of the configuration, in their canonical spelling, with their types. */
record Keys(Map<String, Class<?>> types) {
    static final Keys OF_DOMAIN = of(DomainProperties.class);

    static Keys of(Class<?>... records) {
        var keys = new Keys(new LinkedHashMap<>());
        for (Class<?> record : records) {
            keys.add(record, "");
        }
        return keys;
    }

    /** Returns the key that these words spell, with its index if they end in one. */
    Optional<Key> find(List<String> words) {
        int last = words.size() - 1;
        boolean indexed = last > 0 && words.get(last).matches("[0-9]+");
        String name = Spelling.bare(String.join("", indexed ? words.subList(0, last) : words));
        return types.entrySet().stream()
                .filter(key -> Spelling.bare(key.getKey()).equals(name))
                .findFirst()
                .map(key -> new Key(key.getKey() + (indexed ? "[" + words.get(last) + "]" : ""), key.getValue()));
    }

    /** Returns where the key begins in words that are a name and then a key. */
    OptionalInt startAfterName(List<String> words) {
        return IntStream.range(1, words.size())
                .filter(start -> find(words.subList(start, words.size())).isPresent())
                .findFirst();
    }

    /** Returns whether the words lead into the map of domains, and name one. */
    boolean leadToDomain(List<String> words) {
        return words.size() > 1
                && find(words.subList(0, 1))
                        .filter(key -> key.type() == Map.class)
                        .isPresent();
    }

    InvalidSettingException unknown(TypedProperty property) {
        return new InvalidSettingException(
                "The property " + property.describe() + " is unknown.",
                "The keys at this level are " + String.join(", ", types.keySet()) + ".");
    }

    private void add(Class<?> record, String prefix) {
        for (RecordComponent component : record.getRecordComponents()) {
            String key = prefix + DataObjectPropertyName.toDashedForm(component.getName());
            types.put(key, component.getType());
            if (component.getType().isRecord()) {
                add(component.getType(), key + ".");
            }
        }
    }

    /** A key in its canonical spelling, relative to the prefix. */
    record Key(String name, Class<?> type) {}
}
