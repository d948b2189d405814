package io.shenyu.executor.spring.configuration;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;

/**
 * Boot's binder, behind a check that each property is understood. Keys are rewritten in their canonical spelling and
 * Boot binds those, so precedence and conversion are its own. Its own check for unknown keys skips environment
 * variables and system properties.
 */
public final class StrictBinder {
    private final Prefix prefix;
    private final PlaceholdersResolver placeholders;

    // Both have the strongest source first.
    private final List<ConfigurationPropertySource> sources = new ArrayList<>();
    private final List<TypedProperty> typed = new ArrayList<>();

    private final List<TypedProperty> misplaced = new ArrayList<>();
    private final IdentityHashMap<@Nullable Object, Map<String, Setting>> settingsBySource = new IdentityHashMap<>();

    StrictBinder(Environment environment, Prefix prefix) {
        this.prefix = prefix;
        this.placeholders = new PropertySourcesPlaceholdersResolver(environment);
        collect(ConfigurationPropertySources.get(environment));
        // As in max-concurrency: ${SHENYU_BLOCKING_MAX_CONCURRENCY}
        misplaced.removeIf(stray ->
                typed.stream().anyMatch(ours -> Spelling.bare(ours.text()).contains(Spelling.bare(stray.name()))));
    }

    /** Binds a record whose components are all the keys that exist under the prefix. */
    public static <T extends Record> T bind(Environment environment, String prefix, Class<T> type) {
        var binder = new StrictBinder(environment, new Prefix(prefix, Keys.of(type)));
        binder.properties().forEach(binder::add);
        return binder.bind(type);
    }

    /** Returns whether no property is under the prefix, or was meant to be. */
    boolean isEmpty() {
        return typed.isEmpty() && misplaced.isEmpty();
    }

    boolean has(String key) {
        return typed.stream()
                .anyMatch(each -> Spelling.bare(String.join("", each.words())).equals(Spelling.bare(key)));
    }

    /** Returns the properties under the prefix. Each counts only once it is added. */
    List<TypedProperty> properties() {
        if (!misplaced.isEmpty()) {
            throw new InvalidSettingException(
                    "The property " + misplaced.get(0).describe() + " is unknown.",
                    "Begin it with " + prefix.name() + ".");
        }
        return typed;
    }

    void add(TypedProperty property) {
        add(
                property,
                property.words().isEmpty()
                        ? new Keys.Key("", Map.class)
                        : prefix.keys()
                                .find(property.words())
                                .orElseThrow(() -> prefix.keys().unknown(property)));
    }

    void add(TypedProperty property, Keys.Key key) {
        String value = String.valueOf(placeholders.resolvePlaceholders(property.text()))
                .strip();
        Setting same =
                settingsOf(property.source()).put(key.name(), new Setting(key.name(), key.type(), value, property));
        if (same != null && !same.value().equals(value)) {
            throw new InvalidSettingException(
                    "The properties " + same.typed().describe() + " and " + property.describe()
                            + " give one setting two values.",
                    "Remove one of them.");
        }
    }

    <T> T bind(Class<T> type) {
        inForce().forEach(Setting::checkUnambiguous);
        try {
            return new Binder(sources.stream().map(this::canonical).toList(), placeholders)
                    .bindOrCreate(prefix.name(), type);
        } catch (BindException e) {
            throw inForce().stream()
                    .filter(setting -> fullKey(setting).startsWith(String.valueOf(e.getName())))
                    .findFirst()
                    .orElseThrow(() -> e)
                    .malformed(e);
        }
    }

    /** Returns the property whose value a key has. */
    Optional<Setting> setting(String key) {
        return inForce().stream().filter(setting -> setting.key().equals(key)).findFirst();
    }

    private void collect(Iterable<ConfigurationPropertySource> found) {
        for (ConfigurationPropertySource source : found) {
            if (source.getUnderlyingSource() instanceof CompositePropertySource files) {
                collect(ConfigurationPropertySources.from(files.getPropertySources()));
                continue;
            }
            sources.add(source);
            if (source.getUnderlyingSource() instanceof EnumerablePropertySource<?> listable) {
                for (TypedProperty property : TypedProperty.allIn(listable).toList()) {
                    Optional<TypedProperty> ours = prefix.strip(property);
                    if (ours.isPresent()) {
                        typed.add(ours.get());
                    } else if (prefix.isMissedBy(property)) {
                        misplaced.add(property);
                    }
                }
            }
        }
    }

    private Map<String, Setting> settingsOf(@Nullable Object source) {
        return settingsBySource.computeIfAbsent(source, key -> new LinkedHashMap<>());
    }

    private Collection<Setting> inForce() {
        Map<String, Setting> inForce = new LinkedHashMap<>();
        sources.forEach(source -> settingsOf(source.getUnderlyingSource()).forEach(inForce::putIfAbsent));
        return inForce.values();
    }

    /** A source that cannot list its keys, such as JNDI, is asked for the canonical ones. */
    private ConfigurationPropertySource canonical(ConfigurationPropertySource source) {
        if (!(source.getUnderlyingSource() instanceof EnumerablePropertySource<?> listable)) {
            return source;
        }
        Map<String, String> values = new HashMap<>();
        settingsOf(listable).values().stream()
                .filter(setting -> !setting.isSection())
                .forEach(setting -> values.put(fullKey(setting), setting.value()));
        return new MapConfigurationPropertySource(values);
    }

    private String fullKey(Setting setting) {
        return prefix.name() + "." + setting.key();
    }
}
