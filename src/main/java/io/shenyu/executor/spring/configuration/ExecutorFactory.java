package io.shenyu.executor.spring.configuration;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;
import static io.shenyu.executor.spring.configuration.ListedPlugin.DUBBO;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.internal.engine.NoVirtualThreadsException;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the settings into one executor. The builders do the validation; this says which property they refused. */
public final class ExecutorFactory {
    /** Shutdown waits up to two seconds for the tasks it has cancelled, and must then still report to Spring. */
    private static final Duration AFTER_GRACE_PERIOD = Duration.ofMillis(2500);

    private final DomainSetup setup;
    private final Settings settings;
    private final BlockingTaskExecutor.Builder builder = BlockingTaskExecutor.builder();

    /** The domains that properties set up, unlike those that a customizer registers. */
    private final Set<String> configured = new LinkedHashSet<>();

    ExecutorFactory(DomainSetup setup) {
        this.setup = setup;
        this.settings = setup.settings();
    }

    Product create(Duration phaseTimeout, Consumer<BlockingTaskExecutor.Builder> customizers) {
        BlockingTaskProperties properties = settings.properties();
        builder.fallback(properties.fallback()).mode(settings.mode());
        settings.blame(
                "shutdown-grace-period",
                "zero or more",
                () -> builder.shutdownGracePeriod(fit(properties.shutdownGracePeriod(), phaseTimeout)));
        settings.domainNames().all().forEach(this::register);
        customizers.accept(builder);
        if (properties.requests().timeout() != null) {
            registerIfAbsent(BlockingTaskProperties.Requests.DOMAIN);
        }
        List<ListedPlugin> undeclared = settings.plugins().stream()
                .filter(plugin -> registerIfAbsent(plugin.domain()))
                .toList();

        Product product = start();
        Engine engine = product.engine();
        try {
            List<String> names = engine.domains().stream().map(Domain::name).toList();
            settings.domainNames().checkNoneIsStray(names);
            List<String> unlisted = Stream.concat(names.stream(), Stream.of(DUBBO))
                    .filter(name -> !settings.isPlugin(name))
                    .toList();
            undeclared.forEach(plugin -> plugin.checkIsNoSlipOf(unlisted));
            return product;
        } catch (InvalidSettingException e) {
            engine.close();
            throw e;
        }
    }

    /** Shortens the grace period so that all of shutdown fits the phase. A very short phase still leaves some grace. */
    public static Duration fit(Duration gracePeriod, Duration phaseTimeout) {
        Duration room = Collections.max(
                List.of(phaseTimeout.minus(AFTER_GRACE_PERIOD), phaseTimeout.dividedBy(5), Duration.ZERO));
        return Collections.min(List.of(gracePeriod, room));
    }

    private void register(String name) {
        builder.domain(name, domain -> {
            configured.add(name);
            setup.apply(name, domain);
        });
    }

    /** The builder does not list its domains, but refuses a name that it has before it asks for the settings. */
    private boolean registerIfAbsent(String name) {
        if (configured.contains(name)) {
            return false;
        }
        try {
            register(name);
        } catch (IllegalArgumentException e) {
            if (configured.contains(name)) {
                throw e;
            }
        }
        return configured.contains(name);
    }

    private Product start() {
        try {
            ExecutorTestKit kit = null;
            if (settings.properties().testKit()) {
                Log.warn(PREFIX
                        + ".test-kit is on: callers wait for their tasks, which time out only when a test says so");
                kit = ExecutorTestKit.of(builder);
            }
            var engine = (Engine) (kit == null ? builder.build() : kit.executor());
            return new Product(engine, new LiveSettings(setup, engine, configured), kit);
        } catch (NoVirtualThreadsException e) {
            throw new InvalidSettingException(
                    "The blocking task executor cannot start: " + e.getMessage() + ".",
                    "Give it what it needs, or set " + PREFIX + ".fallback to platform.",
                    e);
        }
    }

    /** The executor, and what belongs to it. */
    record Product(
            Engine engine, LiveSettings live, @Nullable ExecutorTestKit kit) {}
}
