package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;
import static java.util.Objects.requireNonNull;

import io.shenyu.executor.BlockingTaskExecutor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Decides which domain a key belongs to. Like Boot, it takes names with the same letters and digits for one name. By
 * itself, though, Boot would bind {@code orders-db} and {@code ORDERSDB} as two entries of the map.
 */
final class DomainNames {
    private final List<String> plugins;

    /** Each domain's name, and the property that gave it. */
    private final Map<String, Mention> names = new LinkedHashMap<>();

    /** Takes the names of the listed plugins' domains. */
    DomainNames(List<String> plugins) {
        this.plugins = plugins;
    }

    Set<String> all() {
        return names.keySet();
    }

    /** Finds the key of each property under {@code domains}. They come with the strongest source first. */
    void resolve(List<TypedProperty> properties, BiConsumer<TypedProperty, Keys.Key> resolved) {
        // The weakest source spells a name, so that an override does not rename the domain's meters.
        var sources = properties.stream().map(TypedProperty::source).distinct().toList();
        List<Mention> mentions = properties.stream()
                .map(property -> Mention.of(property.after(1)))
                .sorted(Comparator.comparingInt(Mention::vagueness)
                        .thenComparingInt(
                                mention -> -sources.indexOf(mention.property().source())))
                .toList();
        Map<List<String>, Mention> firstInFile = new HashMap<>();
        for (Mention mention : mentions) {
            if (!mention.property().isVariable()) {
                var fileAndName = List.of(mention.property().source().getName(), Spelling.bare(mention.name()));
                firstInFile.computeIfAbsent(fileAndName, key -> mention).checkIsSpeltLike(mention);
            }
            String under = "domains." + nameOf(mention);
            resolved.accept(
                    mention.property(),
                    mention.key()
                            .map(key -> new Keys.Key(under + "." + key.name(), key.type()))
                            .orElseGet(() -> new Keys.Key(under, DomainProperties.class)));
        }
    }

    /** Refuses a domain that no file spells out if it looks meant for another, such as a customizer's. */
    void checkNoneIsStray(List<String> registered) {
        List<String> vague = names.keySet().stream().filter(this::isOnlyGuessed).toList();
        List<String> others = new ArrayList<>(registered);
        others.removeAll(vague);
        for (String name : vague) {
            Mention mention = requireNonNull(names.get(name));
            if (mention.resembles(others)) {
                throw new InvalidSettingException(
                        "The property " + mention.property().describe() + " would create a domain '" + name
                                + "' beside " + others + ".",
                        "Correct its name, or declare " + PREFIX + ".domains." + name + " in a file. Properties cannot"
                                + " change a domain that a customizer registers.");
            }
        }
    }

    private boolean isOnlyGuessed(String name) {
        Mention mention = names.get(name);
        return mention != null
                && (mention.vagueness() > 0 || mention.property().isOnCommandLine())
                && Spelling.match(name, plugins).isEmpty();
    }

    private String nameOf(Mention mention) {
        String own = mention.name();
        try {
            BlockingTaskExecutor.builder().domain(own, domain -> {});
        } catch (IllegalArgumentException e) {
            throw new InvalidSettingException(
                    "The property " + mention.property().describe() + " names an invalid domain.",
                    "Write the name as a key under domains. It begins with a letter, and has at most 63 ASCII letters,"
                            + " digits and hyphens.",
                    e);
        }
        String name = Spelling.match(own, names.keySet())
                .or(() -> Spelling.match(own, plugins)
                        .filter(plugin -> mention.property().isVariable()))
                .orElse(own);
        names.putIfAbsent(name, mention);
        return name;
    }

    /** A property under {@code domains}: a name of one or more words, and then a key unless it only declares one. */
    private record Mention(TypedProperty property, int nameLength, String name, Optional<Keys.Key> key) {

        static Mention of(TypedProperty property) {
            List<String> words = property.words();
            OptionalInt keyStart = Keys.OF_DOMAIN.startAfterName(words);
            if (keyStart.isEmpty()
                    && (words.size() > 1 || property.isVariable())
                    && !property.text().isBlank()) {
                throw Keys.OF_DOMAIN.unknown(property.after(1));
            }
            int length = keyStart.orElse(words.size());
            return new Mention(
                    property,
                    length,
                    Spelling.dashed(String.join("-", words.subList(0, length))),
                    Keys.OF_DOMAIN.find(property.after(length).words()));
        }

        /**
         * Returns 0 if the name is spelt out. A variable hides its hyphens, though {@code ORDERS_DB} shows more than
         * {@code ORDERSDB}, and {@code orders.db} may be a slip of the indent.
         */
        int vagueness() {
            return property.isVariable() || nameLength > 1 ? Integer.MAX_VALUE - nameLength : 0;
        }

        /** The less a name is spelt out, the further off it may be. */
        boolean resembles(List<String> others) {
            String bare = Spelling.bare(name);
            return Spelling.slipOf(name, others).isPresent()
                    || (vagueness() > 0
                            && others.stream()
                                    .map(Spelling::bare)
                                    .anyMatch(other -> other.contains(bare) || bare.contains(other)));
        }

        /** In one file, {@code shard-1-1} and {@code shard-11} may well be meant as two domains. */
        void checkIsSpeltLike(Mention other) {
            if (!name.equals(other.name)) {
                throw new InvalidSettingException(
                        "The property " + other.property.describe() + " declares the domain '" + other.name
                                + "' beside '" + name + "', and Spring Boot cannot tell the two apart.",
                        "Spell the name the same way throughout the file, or rename one domain.");
            }
        }
    }
}
