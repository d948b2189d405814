package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.ExecutionMode;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.core.env.Environment;

/** The executor's configuration. Each value remembers where it was set. */
public final class Settings {
    private static final Prefix OURS =
            new Prefix(PREFIX, Keys.of(BlockingTaskProperties.class, DomainProperties.class));

    private final StrictBinder binder;
    private final List<ListedPlugin> plugins;
    private final DomainNames domainNames;
    private final BlockingTaskProperties properties;
    private final DomainProperties defaults;

    Settings(Environment environment) {
        binder = new StrictBinder(environment, OURS);
        var ofDomains = binder.properties().stream()
                .filter(each -> OURS.keys().leadToDomain(each.words()))
                .toList();
        binder.properties().stream()
                .filter(each -> !OURS.keys().leadToDomain(each.words()))
                .forEach(binder::add);
        // A variable may take its domain's spelling from a plugin, so those are read first.
        plugins = ListedPlugin.allIn(binder.bind(BlockingTaskProperties.class));
        domainNames = new DomainNames(pluginDomains());
        domainNames.resolve(ofDomains, binder::add);
        properties = binder.bind(BlockingTaskProperties.class);
        defaults = binder.bind(DomainProperties.class);
        properties.requests().check();
    }

    /** Returns whether any of our properties is set. A misspelt one counts, so that it is reported and not ignored. */
    public static boolean existIn(Environment environment) {
        return !new StrictBinder(environment, OURS).isEmpty();
    }

    /** Returns whether this key is set, in any spelling. It leaves mistakes for the binding to report. */
    public static boolean existIn(Environment environment, String key) {
        return new StrictBinder(environment, OURS).has(key);
    }

    /** Returns the executor's own settings. */
    public BlockingTaskProperties properties() {
        return properties;
    }

    /** Returns the listed plugins. */
    public List<ListedPlugin> plugins() {
        return plugins;
    }

    boolean isPlugin(String domain) {
        return Spelling.match(domain, pluginDomains()).isPresent();
    }

    /** Returns the mode of the domains that choose none. */
    ExecutionMode mode() {
        return Objects.requireNonNullElse(defaults.mode(), ExecutionMode.PLATFORM);
    }

    private List<String> pluginDomains() {
        return plugins.stream().map(ListedPlugin::domain).toList();
    }

    /** Returns the domain settings that stand at the top. */
    DomainProperties defaults() {
        return defaults;
    }

    DomainNames domainNames() {
        return domainNames;
    }

    /**
     * Runs code that validates a value, and blames a refusal on the property that set it.
     *
     * @param rule what the code demands of the value, such as "at least 1"
     */
    public <R> R blame(String key, String rule, Supplier<R> validating) {
        try {
            return validating.get();
        } catch (IllegalArgumentException e) {
            throw binder.setting(key).orElseThrow(() -> e).refused(rule, e);
        }
    }
}
