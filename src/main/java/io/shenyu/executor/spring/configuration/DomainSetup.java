package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.ListedPlugin.DUBBO;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.spring.BlockingDomainCustomizer;
import io.shenyu.executor.spring.configuration.BlockingTaskProperties.Requests;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.util.unit.DataSize;

/** Sets up a domain in layers: a plugin's defaults, the keys at the top, the domain's own keys, and the customizers. */
record DomainSetup(Settings settings, List<PluginDefaults> pluginDefaults, List<BlockingDomainCustomizer> customizers) {
    private static final DataSize BODIES_BUDGET = DataSize.ofMegabytes(64);

    DomainSetup {
        // The defaults must be valid even while no domain takes them.
        BlockingTaskExecutor.builder().domain("default", domain -> applyDefaults(settings, domain));
    }

    void apply(String name, Domain.Builder domain) {
        var declared = settings.properties().domains();
        Optional<String> spelt = Spelling.match(name, declared.keySet());
        if (name.equals(DUBBO)) {
            // A gateway's clients choose the size of the bodies that wait here.
            domain.maxRetainedBytes(BODIES_BUDGET.toBytes());
        }
        if (settings.isPlugin(name)) {
            // A plugin's queue holds requests, whose clients are gone once the server has stopped.
            domain.drainOnShutdown(false);
            Integer slots = spelt.map(declared::get)
                    .map(DomainProperties::maxConcurrency)
                    .orElse(settings.defaults().maxConcurrency());
            pluginDefaults.forEach(defaults -> defaults.apply(name, slots, domain));
        }
        applyDefaults(settings, domain);
        Duration requestTimeout = settings.properties().requests().timeout();
        if (requestTimeout != null && name.equals(Requests.DOMAIN)) {
            // With a limit, one stuck endpoint would slow all others.
            domain.maxConcurrency(Integer.MAX_VALUE);
            settings.blame("requests.timeout", "positive", () -> domain.taskTimeout(requestTimeout));
        }
        if (name.equals(DUBBO)) {
            // An interrupt during a reference's set-up breaks it until the JVM is restarted, so no default allows one.
            domain.interruptOnCancel(false);
        }
        spelt.map(declared::get)
                .ifPresent(own -> DomainKey.ALL.forEach(
                        key -> key.apply(own, "domains." + spelt.orElseThrow() + ".", settings, domain)));
        customizers.forEach(customizer -> customizer.customize(name, domain));
    }

    /** The mode is left to the executor, where a customizer can still change it for all domains. */
    private static void applyDefaults(Settings settings, Domain.Builder domain) {
        DomainKey.ALL.stream()
                .filter(key -> !key.equals(DomainKey.MODE))
                .forEach(key -> key.apply(settings.defaults(), "", settings, domain));
    }
}
