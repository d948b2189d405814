package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.spring.BlockingDomainCustomizer;
import io.shenyu.executor.spring.configuration.BlockingTaskProperties.DomainProperties;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

    RestartableExecutor create(
            Duration phaseTimeout,
            List<BlockingDomainCustomizer> domainCustomizers,
            Consumer<BlockingTaskExecutor.Builder> customizers) {
        var builder = BlockingTaskExecutor.builder().mode(properties.mode()).fallback(properties.fallback());
        settings.apply(
                "shutdown-grace-period",
                properties.shutdownGracePeriod(),
                period -> builder.shutdownGracePeriod(fit(period, phaseTimeout)));
        // The defaults must be valid even while no domain takes them.
        BlockingTaskExecutor.builder().domain("default", this::applyDefaults);
        for (String name : domainNames()) {
            builder.domain(name, domain -> {
                configure(name, domain);
                domainCustomizers.forEach(customizer -> customizer.customize(name, domain));
            });
        }
        customizers.accept(builder);

        RestartableExecutor executor = start(builder::build);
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
        if (settings.plugins().contains(DUBBO)) {
            names.add(DUBBO);
        }
        return names;
    }

    private void applyDefaults(Domain.Builder domain) {
        settings.apply("max-concurrency", properties.maxConcurrency(), domain::maxConcurrency);
        settings.apply("max-pending-tasks", properties.maxPendingTasks(), domain::maxPendingTasks);
        settings.apply("task-timeout", properties.taskTimeout(), domain::taskTimeout);
    }

    private void configure(String name, Domain.Builder domain) {
        applyDefaults(domain);
        if (name.equals(DUBBO)) {
            // An interrupt while Dubbo sets up a reference breaks it until the JVM is restarted.
            domain.interruptOnCancel(false);
            // A gateway's clients choose the size of the bodies that wait here.
            domain.maxRetainedBytes(DUBBO_BYTE_BUDGET.toBytes());
        }
        DomainProperties own = properties.domains().getOrDefault(name, DomainProperties.UNSET);
        String under = "domains." + name + ".";
        settings.apply(under + "max-concurrency", own.maxConcurrency(), domain::maxConcurrency);
        settings.apply(under + "max-pending-tasks", own.maxPendingTasks(), domain::maxPendingTasks);
        settings.apply(
                under + "max-retained-bytes", own.maxRetainedBytes(), size -> domain.maxRetainedBytes(size.toBytes()));
        settings.apply(under + "task-timeout", own.taskTimeout(), domain::taskTimeout);
        settings.apply(under + "mode", own.mode(), domain::mode);
        settings.apply(under + "interrupt-on-cancel", own.interruptOnCancel(), domain::interruptOnCancel);
        settings.apply(under + "shed-late-tasks", own.shedLateTasks(), domain::shedLateTasks);
    }

    public static RestartableExecutor start(Supplier<BlockingTaskExecutor> generations) {
        try {
            return new RestartableExecutor(generations);
        } catch (IllegalStateException e) {
            String message = String.valueOf(e.getMessage());
            if (!message.contains("the fallback is FAIL")) {
                throw e;
            }
            throw new InvalidSettingException(
                    "The blocking task executor cannot start: " + message + ".",
                    "Give it what it needs, or set " + PREFIX + ".fallback to platform.",
                    e);
        }
    }
}
