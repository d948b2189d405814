package io.shenyu.executor.spring;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Domain;
import io.shenyu.executor.spring.configuration.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a plugin whether {@code shenyu.execution.blocking.plugins} moves it onto the executor. A listed plugin runs in
 * the domain of its own name. Only the letters and digits of a name matter, so {@code springCloud} is {@code spring-cloud}.
 */
public final class BlockingPlugins {
    private final Map<String, Domain> listed = new HashMap<>();

    BlockingPlugins(List<Domain> domains) {
        domains.forEach(domain -> listed.put(Spelling.bare(domain.name()), domain));
    }

    /**
     * Returns an instance that lists no plugin. An application without the executor's properties has no bean of this
     * type, so a plugin that must also work there asks for {@code provider.getIfAvailable(BlockingPlugins::none)}.
     */
    public static BlockingPlugins none() {
        return new BlockingPlugins(List.of());
    }

    /** Returns the plugin's domain if the plugin is listed. A domain of that name alone is not enough. */
    public Optional<Domain> domain(String plugin) {
        requireNonNull(plugin, "plugin must not be null");
        return Optional.ofNullable(listed.get(Spelling.bare(plugin)));
    }

    /** Calls {@code listed} with the plugin's domain if the plugin is listed, else {@code original}, on this thread. */
    public <T extends @Nullable Object> T route(
            String plugin, Function<? super Domain, ? extends T> listed, Supplier<? extends T> original) {
        Optional<Domain> domain = domain(plugin);
        return domain.isPresent() ? listed.apply(domain.get()) : original.get();
    }
}
