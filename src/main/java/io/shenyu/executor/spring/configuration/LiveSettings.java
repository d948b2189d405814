package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.Domain;
import io.shenyu.executor.VirtualThreadSource;
import io.shenyu.executor.internal.GuardedBy;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.engine.DomainSettings;
import io.shenyu.executor.internal.engine.Engine;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.springframework.core.env.Environment;
import org.springframework.util.ReflectionUtils;

/** The settings in force. When they are read again, either every change reaches its domain or none does. */
final class LiveSettings {
    private final Engine engine;

    @GuardedBy("this")
    private DomainSetup setup;

    /** What each domain was last given. While that stays the same the domain is left alone, and keeps changes made in code. */
    @GuardedBy("this")
    private final Map<String, DomainSettings> given = new LinkedHashMap<>();

    LiveSettings(DomainSetup setup, Engine engine, Collection<String> domains) {
        this.setup = setup;
        this.engine = engine;
        domains.forEach(name -> given.put(name, engine.settingsOf(name)));
    }

    synchronized Settings inForce() {
        return setup.settings();
    }

    synchronized void refresh(Environment environment) {
        DomainSetup next;
        Map<String, DomainSettings> changed;
        try {
            next = new DomainSetup(new Settings(environment), setup.pluginDefaults(), setup.customizers());
            checkOnlyDomainsDiffer(setup.settings(), next.settings());
            changed = rehearse(next);
        } catch (RuntimeException refused) {
            Log.error(
                    "The executor keeps all its old settings. " + Quoted.oneLine(String.valueOf(refused.getMessage())));
            return;
        }
        changed.forEach((name, settings) -> engine.configureAnew(name, change(next, settings)));
        given.putAll(changed);
        setup = next;
        if (!changed.isEmpty()) {
            Log.info("New settings are in force for the domains " + changed.keySet());
        }
    }

    /** Returns the new settings of the domains that would change, and changes nothing. */
    @GuardedBy("this")
    private Map<String, DomainSettings> rehearse(DomainSetup next) {
        for (String name : next.settings().domainNames().all()) {
            if (Spelling.match(name, given.keySet()).isEmpty()) {
                throw needsRestart(
                        "domains." + name + " is not among the domains that properties declared at the start");
            }
        }
        Map<String, DomainSettings> changed = new LinkedHashMap<>();
        given.forEach((name, old) -> {
            DomainSettings wanted = old.reviser().revise(old, true, change(next, old));
            if (wanted.mode() != old.mode() || (wanted.virtualThreads() == null) != (old.virtualThreads() == null)) {
                throw needsRestart("domains." + name + ".mode has changed");
            }
            if (!wanted.equals(old)) {
                changed.put(name, wanted);
            }
        });
        return changed;
    }

    /** A customizer may make a new source of threads each time that it runs, but the domain keeps the one it has. */
    private Consumer<Domain.Builder> change(DomainSetup next, DomainSettings old) {
        return domain -> {
            next.apply(old.name(), domain.mode(engine.resolution().requested()));
            VirtualThreadSource source = old.virtualThreads();
            if (source != null) {
                domain.virtualThreads(source);
            }
        };
    }

    private static void checkOnlyDomainsDiffer(Settings old, Settings next) {
        if (old.mode() != next.mode()) {
            throw needsRestart("mode has changed");
        }
        for (RecordComponent key : BlockingTaskProperties.class.getRecordComponents()) {
            if (key.getType() != Map.class && !Objects.equals(valueOf(key, old), valueOf(key, next))) {
                throw needsRestart(Spelling.dashed(key.getName()) + " has changed");
            }
        }
    }

    private static Object valueOf(RecordComponent key, Settings settings) {
        return Objects.requireNonNull(ReflectionUtils.invokeMethod(key.getAccessor(), settings.properties()));
    }

    private static InvalidSettingException needsRestart(String change) {
        return new InvalidSettingException(PREFIX + "." + change + ".", "Undo that, or restart the application.");
    }
}
