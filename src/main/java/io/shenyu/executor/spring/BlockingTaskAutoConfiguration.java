package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskListener;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/**
 * Provides a {@link BlockingTaskExecutor} and {@link BlockingPlugins} once a property under {@code
 * shenyu.execution.blocking} is set. It adds every {@link ContextPropagator} and {@link TaskListener} bean, and applies
 * every {@link BlockingDomainCustomizer} and {@link BlockingTaskExecutorCustomizer}.
 *
 * <p>The executor drains after the web server has stopped and before data sources close. It, its domains and its
 * listeners survive a stop and start of the context.
 */
@AutoConfiguration
@Conditional(OnBlockingPropertiesCondition.class)
@Import({
    PropagationConfiguration.AllowList.class,
    PropagationConfiguration.NoAllowList.class,
    PropagationConfiguration.Tracing.class,
    MetricsConfiguration.class,
    EndpointConfiguration.class,
    WebFluxConfiguration.class,
    WebMvcConfiguration.class
})
public final class BlockingTaskAutoConfiguration {
    private static final Duration SPRINGS_PHASE_TIMEOUT = Duration.ofSeconds(30);

    BlockingTaskAutoConfiguration() {}

    @Bean
    Settings blockingTaskSettings(Environment environment) {
        return new Settings(environment);
    }

    @Bean
    @ConditionalOnMissingBean(BlockingTaskExecutor.class)
    RestartableExecutor blockingTaskExecutor(
            Settings settings,
            Environment environment,
            ObjectProvider<ContextPropagator> propagators,
            ObjectProvider<BlockingDomainCustomizer> domainCustomizers,
            ObjectProvider<BlockingTaskExecutorCustomizer> customizers) {
        Duration phaseTimeout = Binder.get(environment)
                .bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                .orElseGet(() -> SPRINGS_PHASE_TIMEOUT);
        return new ExecutorFactory(settings)
                .create(phaseTimeout, domainCustomizers.orderedStream().toList(), builder -> {
                    customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
                    propagators.orderedStream().forEach(builder::addPropagator);
                });
    }

    /** Not lazy even in a lazy application, where an unknown plugin would otherwise fail a request, not the start. */
    @Bean
    @Lazy(false)
    BlockingPlugins blockingPlugins(Settings settings, BlockingTaskExecutor executor) {
        Map<String, Domain> domains = new LinkedHashMap<>();
        executor.domains().forEach(domain -> domains.put(domain.name(), domain));
        for (String plugin : settings.plugins()) {
            if (!domains.containsKey(plugin)) {
                Set<String> choices = new TreeSet<>(domains.keySet());
                choices.add(ExecutorFactory.DUBBO);
                throw InvalidSettingException.unknownDomain(
                        PREFIX + ".plugins lists '" + plugin + "', which is neither a domain nor dubbo.",
                        plugin,
                        choices);
            }
        }
        domains.keySet().retainAll(settings.plugins());
        return new BlockingPlugins(domains);
    }

    @Bean
    @Lazy(false)
    Watches blockingTaskWatches(Settings settings, BlockingTaskExecutor executor) {
        return new Watches(settings, executor);
    }

    /** Adds the listeners late, so that they may themselves depend on the executor. */
    @Bean
    SmartInitializingSingleton blockingTaskListeners(
            BlockingTaskExecutor executor, ObjectProvider<TaskListener> listeners) {
        return () -> listeners.orderedStream().forEach(executor::addListener);
    }
}
