package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A name in {@code plugins}.
 *
 * @param name as it was typed
 * @param domain the name of its domain, unless that is declared in another spelling
 */
public record ListedPlugin(String name, String domain, boolean loadedLater) {
    static final String DUBBO = "dubbo";

    /** Returns each plugin once, however often and in whatever spellings it is listed. */
    static List<ListedPlugin> allIn(BlockingTaskProperties properties) {
        Map<String, ListedPlugin> plugins = new LinkedHashMap<>();
        for (String name : properties.plugins()) {
            if (!name.isEmpty()) {
                boolean later =
                        Spelling.match(name, properties.pluginsLoadedLater()).isPresent();
                plugins.putIfAbsent(Spelling.bare(name), new ListedPlugin(name, domainOf(name), later));
            }
        }
        return List.copyOf(plugins.values());
    }

    /** A plugin's author is free to begin its name with a digit, or to put a space in it. */
    private static String domainOf(String name) {
        String dashed = Spelling.dashed(name).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
        String domain = dashed.matches("[a-z].*") ? dashed : "plugin-" + dashed;
        if (!name.matches("\\p{ASCII}+") || Spelling.bare(name).isEmpty() || domain.length() > 63) {
            throw new InvalidSettingException(
                    PREFIX + ".plugins lists '" + name + "', after which no domain can be named.",
                    "Give the plugin a name of at most 56 ASCII characters, with a letter or digit among them.");
        }
        return domain;
    }

    /** Refuses a name that would get a domain of its own by a slip of the finger, and leave the real plugin unmoved. */
    void checkIsNoSlipOf(List<String> unlisted) {
        Spelling.slipOf(name, unlisted).filter(meant -> !domain.equals(DUBBO)).ifPresent(meant -> {
            throw new InvalidSettingException(
                    PREFIX + ".plugins lists '" + name + "', which is nearly '" + meant + "'.",
                    "Correct the name in plugins or the one under domains, or declare " + PREFIX + ".domains." + domain
                            + " if they are meant to differ.");
        });
    }
}
