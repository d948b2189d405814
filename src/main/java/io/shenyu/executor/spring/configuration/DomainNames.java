package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.BlockingTaskExecutor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which domain a key belongs to. An environment variable cannot spell a hyphen, so Boot by itself would answer
 * {@code ..._DOMAINS_ORDERSDB_...} with a domain {@code ordersdb} beside {@code orders-db}.
 */
final class DomainNames {
    private final List<String> plugins;
    private final Set<String> names = new LinkedHashSet<>();
    private final Map<String, TypedProperty> knownOnlyFromVariables = new LinkedHashMap<>();

    DomainNames(List<String> plugins) {
        this.plugins = plugins;
    }

    Set<String> all() {
        return names;
    }

    /** Declares a domain whose name was spelt out. These come before any {@link #reach}. */
    String declare(String name, TypedProperty property) {
        try {
            BlockingTaskExecutor.builder().domain(name, domain -> {});
        } catch (IllegalArgumentException e) {
            throw new InvalidSettingException(
                    "The property " + property.describe() + " names an invalid domain.",
                    "Use lower-case letters, digits and hyphens: the " + e.getMessage() + ".",
                    e);
        }
        String twin = Spelling.match(name, names).orElse(name);
        if (!twin.equals(name)) {
            throw new InvalidSettingException(
                    "The property " + property.describe() + " declares the domain '" + name + "' beside '" + twin
                            + "', and Spring Boot cannot tell the two apart.",
                    "Spell the name the same way everywhere, or rename one domain.");
        }
        names.add(name);
        return name;
    }

    /** Returns the domain that an environment variable's words stand for, declaring it if nothing else has. */
    String reach(List<String> words, TypedProperty variable) {
        String name = String.join("-", words);
        Optional<String> known = Spelling.match(name, names).or(() -> Spelling.match(name, plugins));
        if (known.isEmpty()) {
            knownOnlyFromVariables.put(name, variable);
        }
        return declare(known.orElse(name), variable);
    }

    /** Refuses a domain that only a variable declares if it looks meant for another, such as a customizer's. */
    void checkNoneIsStray(List<String> registered) {
        List<String> others = new ArrayList<>(registered);
        others.removeAll(knownOnlyFromVariables.keySet());
        knownOnlyFromVariables.forEach((name, variable) -> Spelling.meant(name, others)
                .ifPresent(meant -> {
                    throw new InvalidSettingException(
                            "The property " + variable.describe() + " would create a domain '" + name + "' beside '"
                                    + meant + "'.",
                            (names.contains(meant) || plugins.contains(meant)
                                            ? "Correct the variable's name if it is meant for '" + meant + "'."
                                            : "Properties cannot change '" + meant + "', which a customizer registers.")
                                    + " If you want a second domain, declare " + PREFIX + ".domains." + name
                                    + " in a file.");
                }));
    }
}
