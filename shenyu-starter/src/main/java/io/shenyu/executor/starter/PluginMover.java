package io.shenyu.executor.starter;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;
import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Domain;
import io.shenyu.executor.spring.BlockingPlugins;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import io.shenyu.executor.spring.configuration.Spelling;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.shenyu.plugin.api.ShenyuPlugin;
import org.apache.shenyu.plugin.base.AbstractShenyuPlugin;
import org.apache.shenyu.web.handler.ShenyuWebHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Puts a stand-in for each listed plugin into ShenYu's chain. The beans stay as they are, so that they can still be
 * injected by class. A hot-loaded plugin is the exception: its bean is all that ShenYu lets us reach in time.
 */
final class PluginMover implements BeanPostProcessor, ApplicationListener<ContextClosedEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(PluginMover.class);

    private final ObjectProvider<BlockingPlugins> listing;
    private final ChainThreads chainThreads = new ChainThreads();
    private final Map<String, MovedSelectorPlugin> withSelectors = new ConcurrentHashMap<>();

    /** The handler takes every plugin bean that exists, so any that is made after it is hot-loaded. */
    private volatile boolean chainIsBuilt;

    PluginMover(ObjectProvider<BlockingPlugins> listing) {
        this.listing = listing;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof ShenyuWebHandler handler) {
            moveWithin(handler);
            chainIsBuilt = true;
        } else if (bean instanceof ShenyuPlugin plugin && chainIsBuilt) {
            return moveHotLoaded(plugin);
        }
        return bean;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        withSelectors.values().forEach(MovedSelectorPlugin::onShutdown);
    }

    /** Runs before any data sync, which takes disabled plugins out of the list. */
    private void moveWithin(ShenyuWebHandler handler) {
        BlockingPlugins plugins = listing.getObject();
        List<String> present =
                handler.getPlugins().stream().map(ShenyuPlugin::named).sorted().toList();
        plugins.listed().forEach(name -> check(name, present, plugins));
        if (!plugins.listed().isEmpty() && Ancestry.logsWithLogback()) {
            LogbackHook.postpone();
        }
        chainThreads.follow(handler);
        // Not putExtPlugins, which fails if two plugins share a name, as those do that leave it empty.
        handler.getPlugins().replaceAll(plugin -> standInFor(plugin).orElse(plugin));
        Collections.copy(enabledFrom(handler), handler.getPlugins());
    }

    /** Returns the list in which ShenYu finds a plugin that is enabled again. */
    @SuppressWarnings("unchecked") // as the field is declared
    private static List<ShenyuPlugin> enabledFrom(ShenyuWebHandler handler) {
        return (List<ShenyuPlugin>) requireNonNull(new DirectFieldAccessor(handler).getPropertyValue("sourcePlugins"));
    }

    private static void check(String name, List<String> present, BlockingPlugins plugins) {
        Unmovable.refuse(name);
        if (Spelling.match(name, present).isPresent()) {
            return;
        }
        if (!plugins.isLoadedLater(name)) {
            throw new InvalidSettingException(
                    PREFIX + ".plugins lists '" + name + "', but this gateway's plugins are " + present + ".",
                    "Correct the name. If ShenYu loads that plugin later, from ext-lib or an upload, also list it in "
                            + PREFIX + ".plugins-loaded-later.");
        }
        LOG.info("ShenYu plugin '{}' will be moved when it is loaded", name);
    }

    /** ShenYu would swallow an exception and drop the plugin, which may be the one that authenticates. */
    private ShenyuPlugin moveHotLoaded(ShenyuPlugin plugin) {
        try {
            return standInFor(plugin).orElseGet(() -> leaveUnlisted(plugin));
        } catch (InvalidSettingException e) {
            LOG.error("A hot-loaded plugin stays on the event loop. {}", e.getMessage());
            return plugin;
        }
    }

    /** Its name could not be checked at the start, so this is where a slip shows. */
    private ShenyuPlugin leaveUnlisted(ShenyuPlugin plugin) {
        List<String> listed = listing.getObject().listed();
        String message = "ShenYu plugin '{}' was loaded, and stays on the event loop: {}.plugins lists only {}";
        boolean slip = Spelling.slipOf(plugin.named(), listed).isPresent();
        LOG.atLevel(slip ? Level.WARN : Level.INFO).log(message, plugin.named(), PREFIX, listed);
        return plugin;
    }

    private Optional<ShenyuPlugin> standInFor(ShenyuPlugin plugin) {
        return listing.getObject().domain(plugin.named()).map(domain -> standInFor(plugin, domain));
    }

    private ShenyuPlugin standInFor(ShenyuPlugin plugin, Domain domain) {
        Unmovable.refuse(plugin);
        var admission = new Admission(domain, chainThreads);
        ShenyuPlugin standIn = MovedSelectorPlugin.fits(plugin)
                ? new MovedSelectorPlugin((AbstractShenyuPlugin) plugin, admission)
                : new MovedPlugin(plugin, admission);
        if (standIn instanceof MovedSelectorPlugin moved) {
            withSelectors.put(moved.named(), moved);
        }
        LOG.info("ShenYu plugin '{}' runs in domain '{}', in mode {}", plugin.named(), domain.name(), domain.mode());
        return standIn;
    }
}
