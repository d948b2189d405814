package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.spring.BlockingDomainCustomizer;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.util.unit.DataSize;

/** Turns the settings into an executor. The builders do the validation; this says which property they refused. */
public final class ExecutorFactory {
    public static final String DUBBO = "dubbo";

    private static final DataSize DUBBO_BYTE_BUDGET = DataSize.ofMegabytes(64);

    /** Shutdown waits up to two seconds for the tasks it has cancelled, and must then still report to Spring. */
    private static final Duration AFTER_GRACE_PERIOD = Duration.ofMillis(2500);

    private final Settings settings;
    private final BlockingTaskProperties properties;

    ExecutorFactory(Settings settings) {
        this.settings = settings;
        this.properties = settings.properties();
    }

    Engine create(
            Duration phaseTimeout,
            List<BlockingDomainCustomizer> domainCustomizers,
            Consumer<BlockingTaskExecutor.Builder> customizers) {
        var builder = BlockingTaskExecutor.builder().fallback(properties.fallback());
        Optional.ofNullable(settings.defaults().mode()).ifPresent(builder::mode);
        settings.blame(
                "shutdown-grace-period",
                "zero or more",
                () -> builder.shutdownGracePeriod(fit(properties.shutdownGracePeriod(), phaseTimeout)));
        // The defaults must be valid even while no domain takes them.
        BlockingTaskExecutor.builder().domain("default", this::applyDefaults);
        for (String name : domainNames()) {
            builder.domain(name, domain -> {
                configure(name, domain);
                domainCustomizers.forEach(customizer -> customizer.customize(name, domain));
            });
        }
        customizers.accept(builder);

        Engine executor = start(builder);
        try {
            settings.domainNames()
                    .checkNoneIsStray(
                            executor.domains().stream().map(Domain::name).toList());
            return executor;
        } catch (InvalidSettingException e) {
            executor.close();
            throw e;
        }
    }

    /** Shortens the grace period so that all of shutdown fits the phase. A very short phase still leaves some grace. */
    public static Duration fit(Duration gracePeriod, Duration phaseTimeout) {
        Duration room = Collections.max(
                List.of(phaseTimeout.minus(AFTER_GRACE_PERIOD), phaseTimeout.dividedBy(5), Duration.ZERO));
        return Collections.min(List.of(gracePeriod, room));
    }

    private Set<String> domainNames() {
        Set<String> names = new LinkedHashSet<>(settings.domainNames().all());
        if (Spelling.match(DUBBO, settings.plugins()).isPresent()
                && Spelling.match(DUBBO, names).isEmpty()) {
            names.add(DUBBO);
        }
        return names;
    }

    /** The mode is left to the executor, where a customizer can still change it for all domains. */
    private void applyDefaults(Domain.Builder domain) {
        DomainKey.ALL.stream()
                .filter(key -> !key.equals(DomainKey.MODE))
                .forEach(key -> key.apply(settings.defaults(), "", settings, domain));
    }

    private void configure(String name, Domain.Builder domain) {
        if (name.equals(DUBBO)) {
            // A gateway's clients choose the size of the bodies that wait here.
            domain.maxRetainedBytes(DUBBO_BYTE_BUDGET.toBytes());
        }
        if (Spelling.match(name, settings.plugins()).isPresent()) {
            // A plugin's queue holds requests, whose clients are gone once the server has stopped.
            domain.drainOnShutdown(false);
        }
        applyDefaults(domain);
        if (name.equals(DUBBO)) {
            // An interrupt while Dubbo sets up a reference breaks it until the JVM is restarted, so no default allows
            // one.
            domain.interruptOnCancel(false);
        }
        DomainProperties own = properties.domains().get(name);
        if (own != null) {
            DomainKey.ALL.forEach(key -> key.apply(own, "domains." + name + ".", settings, domain));
        }
    }

    private static Engine start(BlockingTaskExecutor.Builder builder) {
        try {
            return (Engine) builder.build();
        } catch (Engine.NoVirtualThreadsException e) {
            throw new InvalidSettingException(
                    "The blocking task executor cannot start: " + e.getMessage() + ".",
                    "Give it what it needs, or set " + PREFIX + ".fallback to platform.",
                    e);
        }
    }
}
