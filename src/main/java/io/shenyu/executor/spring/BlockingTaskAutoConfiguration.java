package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.spring.actuator.ActuatorConfiguration;
import io.shenyu.executor.spring.configuration.ExecutorConfiguration;
import io.shenyu.executor.spring.configuration.ExecutorFactory;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import io.shenyu.executor.spring.configuration.OnBlockingPropertiesCondition;
import io.shenyu.executor.spring.configuration.Settings;
import io.shenyu.executor.spring.web.WebFluxConfiguration;
import io.shenyu.executor.spring.web.WebMvcConfiguration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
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
@Import({ExecutorConfiguration.class, ActuatorConfiguration.class, WebFluxConfiguration.class, WebMvcConfiguration.class
})
public final class BlockingTaskAutoConfiguration {
    BlockingTaskAutoConfiguration() {}

    @Bean
    Settings blockingTaskSettings(Environment environment) {
        return new Settings(environment);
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

    /** Adds the listeners late, so that they may themselves depend on the executor. */
    @Bean
    SmartInitializingSingleton blockingTaskListeners(
            BlockingTaskExecutor executor, ObjectProvider<TaskListener> listeners) {
        return () -> listeners.orderedStream().forEach(executor::addListener);
    }
}
