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
import io.shenyu.executor.spring.configuration.Spelling;
import io.shenyu.executor.spring.http.HttpConfiguration;
import io.shenyu.executor.spring.jdbc.JdbcConfiguration;
import io.shenyu.executor.spring.web.WebFluxConfiguration;
import io.shenyu.executor.spring.web.WebMvcConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;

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
    ExecutorConfiguration.class,
    ActuatorConfiguration.class,
    HttpConfiguration.class,
    JdbcConfiguration.class,
    WebFluxConfiguration.class,
    WebMvcConfiguration.class
})
public final class BlockingTaskAutoConfiguration {
    BlockingTaskAutoConfiguration() {}

    /** Not lazy even in a lazy application, where an unknown plugin would otherwise fail a request, not the start. */
    @Bean
    @Lazy(false)
    BlockingPlugins blockingPlugins(Settings settings, BlockingTaskExecutor executor) {
        List<String> names = executor.domains().stream().map(Domain::name).toList();
        List<Domain> listed = new ArrayList<>();
        for (String plugin : settings.plugins()) {
            listed.add(executor.domain(Spelling.match(plugin, names).orElseThrow(() -> {
                Set<String> choices = new TreeSet<>(names);
                choices.add(ExecutorFactory.DUBBO);
                return InvalidSettingException.unknownDomain(
                        PREFIX + ".plugins lists '" + plugin + "', which is neither a domain nor dubbo.",
                        plugin,
                        choices);
            })));
        }
        return new BlockingPlugins(listed);
    }

    /** Adds the listeners late, so that they may themselves depend on the executor. */
    @Bean
    SmartInitializingSingleton blockingTaskListeners(
            BlockingTaskExecutor executor, ObjectProvider<TaskListener> listeners) {
        return () -> listeners.orderedStream().forEach(executor::addListener);
    }
}
