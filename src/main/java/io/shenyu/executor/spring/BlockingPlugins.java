package io.shenyu.executor.spring;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Domain;
import io.shenyu.executor.spring.configuration.ListedPlugin;
import io.shenyu.executor.spring.configuration.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a plugin whether {@code shenyu.execution.blocking.plugins} moves it onto the executor. A listed plugin runs in
 * the domain of its own name. Only the letters and digits of a name matter, so {@code springCloud} is {@code spring-cloud}.
 *
 * <p>In a ShenYu gateway, a listed plugin that nobody has asked about by the end of the start would silently keep its
 * path, so the start fails. The ShenYu starter asks about them all.
 *
 * <p>Without the starter, a plugin that moves itself must therefore call {@link #domain} as its bean is created.
 */
public final class BlockingPlugins {
    // Both are by bare name.
    private final Map<String, ListedPlugin> listed = new LinkedHashMap<>();
    private final Map<String, ListedPlugin> unasked = new ConcurrentHashMap<>();

    private final Function<String, @Nullable Domain> domains;

    BlockingPlugins(List<ListedPlugin> plugins, Function<String, @Nullable Domain> domains) {
        plugins.forEach(plugin -> listed.put(Spelling.bare(plugin.name()), plugin));
        unasked.putAll(listed);
        this.domains = domains;
    }

    /**
     * Returns an instance that lists no plugin. An application without the executor's properties has no bean of this
     * type, so a plugin that must also work there asks for {@code provider.getIfAvailable(BlockingPlugins::none)}.
     */
    public static BlockingPlugins none() {
        return new BlockingPlugins(List.of(), name -> null);
    }

    /** Returns the names of the listed plugins, as they were typed. The caller is taken to move them all. */
    public List<String> listed() {
        unasked.clear();
        return listed.values().stream().map(ListedPlugin::name).toList();
    }

    /** Returns whether the plugin is listed, and {@code plugins-loaded-later} says that it is absent at the start. */
    public boolean isLoadedLater(String plugin) {
        ListedPlugin found = listed.get(bare(plugin));
        return found != null && found.loadedLater();
    }

    /** Returns the plugin's domain if the plugin is listed. A domain of that name alone is not enough. */
    public Optional<Domain> domain(String plugin) {
        String bare = bare(plugin);
        unasked.remove(bare);
        return Optional.ofNullable(listed.get(bare)).map(found -> domains.apply(found.domain()));
    }

    /** Calls {@code listed} with the plugin's domain if the plugin is listed, else {@code original}, on this thread. */
    public <T extends @Nullable Object> T route(
            String plugin, Function<? super Domain, ? extends T> listed, Supplier<? extends T> original) {
        Optional<Domain> domain = domain(plugin);
        return domain.isPresent() ? listed.apply(domain.get()) : original.get();
    }

    List<String> unasked() {
        return unasked.values().stream().map(ListedPlugin::name).sorted().toList();
    }

    private static String bare(String plugin) {
        return Spelling.bare(requireNonNull(plugin, "plugin must not be null"));
    }
}
