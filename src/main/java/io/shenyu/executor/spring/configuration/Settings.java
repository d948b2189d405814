package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.Environment;

/**
 * The configuration, read strictly. Every key is first rewritten in its canonical spelling, and Boot then binds those,
 * so that its rules of precedence and conversion still hold. Each value remembers where it was set.
 */
public final class Settings {
    /** One map of canonical keys for each property source, the strongest first. */
    private final List<Map<String, Setting>> sources = new ArrayList<>();

    private final List<String> plugins;
    private final DomainNames domainNames;
    private final BlockingTaskProperties properties;

    public Settings(Environment environment) {
        List<Sourced> ofDomains = new ArrayList<>();
        for (List<TypedProperty> source : typedIn(environment)) {
            Map<String, Setting> settings = new LinkedHashMap<>();
            sources.add(settings);
            for (TypedProperty property : source) {
                KeyReader.checkPrefix(property);
                if (KeyReader.isOfDomain(property)) {
                    ofDomains.add(new Sourced(property, settings));
                } else {
                    add(KeyReader.ofExecutor(property), settings);
                }
            }
        }

        // A variable finds its domain among the plugins and the names that were spelt out, so those are read first.
        plugins = bind().plugins().stream()
                .filter(plugin -> !plugin.isEmpty())
                .map(plugin -> plugin.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
        domainNames = new DomainNames(plugins);
        ofDomains.sort(Comparator.comparingInt(Sourced::vagueness));
        ofDomains.forEach(each -> add(KeyReader.ofDomain(each.property(), domainNames), each.source()));
        properties = bind();
    }

    /** Returns our properties in each of the environment's sources, the strongest first. */
    static List<List<TypedProperty>> typedIn(Environment environment) {
        var placeholders = new PropertySourcesPlaceholdersResolver(environment);
        List<List<TypedProperty>> typed = new ArrayList<>();
        ConfigurationPropertySources.get(environment)
                .forEach(source -> typed.add(TypedProperty.allIn(source, placeholders)));
        return typed;
    }

    public BlockingTaskProperties properties() {
        return properties;
    }

    /** Returns the listed plugins, in lower case. */
    public List<String> plugins() {
        return plugins;
    }

    DomainNames domainNames() {
        return domainNames;
    }

    /** Passes a value, if there is one, to a builder's method. */
    <T> void apply(String key, @Nullable T value, Function<T, Object> setter) {
        if (value != null) {
            blame(key, () -> setter.apply(value));
        }
    }

    /** Runs code that validates a value, and blames a refusal on the property that set it. */
    public <R> R blame(String key, Supplier<R> validating) {
        try {
            return validating.get();
        } catch (IllegalArgumentException e) {
            Setting setting = inForce().get(key);
            throw setting == null ? e : setting.invalid("Change it: " + e.getMessage() + ".", e);
        }
    }

    private static void add(Setting setting, Map<String, Setting> source) {
        Setting same = source.put(setting.key(), setting);
        if (same != null && !same.typed().value().equals(setting.typed().value())) {
            throw new InvalidSettingException(
                    "The properties " + same.typed().describe() + " and "
                            + setting.typed().describe() + " give one setting two values.",
                    "Remove one of them.");
        }
    }

    private Map<String, Setting> inForce() {
        Map<String, Setting> inForce = new LinkedHashMap<>();
        sources.forEach(source -> source.forEach(inForce::putIfAbsent));
        return inForce;
    }

    private BlockingTaskProperties bind() {
        inForce().values().forEach(Setting::checkUnambiguous);
        try {
            return new Binder(sources.stream().map(Settings::canonical).toList())
                    .bindOrCreate(PREFIX, BlockingTaskProperties.class);
        } catch (BindException e) {
            throw inForce().values().stream()
                    .filter(setting -> (PREFIX + "." + setting.key()).startsWith(String.valueOf(e.getName())))
                    .findFirst()
                    .orElseThrow(() -> e)
                    .malformed(e);
        }
    }

    private static ConfigurationPropertySource canonical(Map<String, Setting> source) {
        Map<String, String> values = new HashMap<>();
        source.values().stream()
                .filter(setting -> !setting.isSection())
                .forEach(setting ->
                        values.put(PREFIX + "." + setting.key(), setting.typed().value()));
        return new MapConfigurationPropertySource(values);
    }

    private record Sourced(TypedProperty property, Map<String, Setting> source) {

        /** Among variables, {@code ORDERS_DB} shows more of the name than {@code ORDERSDB} does. */
        int vagueness() {
            return property.fromVariable() ? Integer.MAX_VALUE - KeyReader.nameLength(property) : 0;
        }
    }
}
