package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.spring.configuration.BlockingTaskProperties.DomainProperties;
import java.util.List;

/**
 * Finds the key that a property spells, or refuses it. Boot's own check for unknown keys skips environment variables
 * and system properties.
 */
final class KeyReader {
    private KeyReader() {}

    static boolean isOfDomain(TypedProperty property) {
        List<String> words = property.words();
        return words.size() > 1 && Spelling.bare(words.get(0)).equals("domains");
    }

    /** Reads a key that is not a domain's. */
    static Setting ofExecutor(TypedProperty property) {
        List<String> words = property.words();
        if (words.isEmpty()) {
            return new Setting("", BlockingTaskProperties.class, property);
        }
        String last = words.get(words.size() - 1);
        boolean indexed = last.matches("[0-9]+");
        List<String> name = indexed ? words.subList(0, words.size() - 1) : words;
        String key = Keys.OF_EXECUTOR.find(name).orElseThrow(() -> Keys.OF_EXECUTOR.unknown(property, name));
        var setting = new Setting(key, Keys.OF_EXECUTOR.typeOf(key), property);
        if (indexed && setting.type() != List.class) {
            throw setting.invalid("Do not write it as a list.", null);
        }
        return indexed ? new Setting(key + "[" + last + "]", List.class, property) : setting;
    }

    /** Reads {@code domains.<name>} or {@code domains.<name>.<key>}. */
    static Setting ofDomain(TypedProperty property, DomainNames domains) {
        List<String> words = property.words();
        if (words.size() == 2 && !property.fromVariable()) {
            return new Setting("domains." + domains.declare(words.get(1), property), DomainProperties.class, property);
        }
        int nameEnd = 1 + nameLength(property);
        List<String> rest = words.subList(nameEnd, words.size());
        String key = Keys.OF_DOMAIN.find(rest).orElseThrow(() -> Keys.OF_DOMAIN.unknown(property, rest));
        String name = property.fromVariable()
                ? domains.reach(words.subList(1, nameEnd), property)
                : domains.declare(words.get(1), property);
        return new Setting("domains." + name + "." + key, Keys.OF_DOMAIN.typeOf(key), property);
    }

    /** Returns how many words name the domain: in an environment variable, all those before a known key. */
    static int nameLength(TypedProperty property) {
        List<String> words = property.words();
        for (int length = 2; property.fromVariable() && 1 + length < words.size(); length++) {
            if (Keys.OF_DOMAIN.find(words.subList(1 + length, words.size())).isPresent()) {
                return length;
            }
        }
        return 1;
    }

    static void checkPrefix(TypedProperty property) {
        if (!property.hasExactPrefix()) {
            throw new InvalidSettingException(
                    "The property " + property.describe() + " is unknown.", "Begin it with " + PREFIX + ".");
        }
    }
}
