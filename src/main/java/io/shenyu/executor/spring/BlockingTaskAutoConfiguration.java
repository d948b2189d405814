package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.configuration.BlockingTaskProperties.PREFIX;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.spring.actuator.ActuatorConfiguration;
import io.shenyu.executor.spring.aop.AnnotationConfiguration;
import io.shenyu.executor.spring.callers.CallerConfiguration;
import io.shenyu.executor.spring.configuration.ExecutorConfiguration;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import io.shenyu.executor.spring.configuration.OnBlockingPropertiesCondition;
import io.shenyu.executor.spring.configuration.Settings;
import io.shenyu.executor.spring.http.HttpConfiguration;
import io.shenyu.executor.spring.jdbc.JdbcConfiguration;
import io.shenyu.executor.spring.requests.RequestsConfiguration;
import io.shenyu.executor.spring.web.WebFluxConfiguration;
import io.shenyu.executor.spring.web.WebMvcConfiguration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;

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
    AnnotationConfiguration.class,
    CallerConfiguration.class,
    HttpConfiguration.class,
    JdbcConfiguration.class,
    RequestsConfiguration.class,
    WebFluxConfiguration.class,
    WebMvcConfiguration.class
})
public final class BlockingTaskAutoConfiguration {
    private static final String SHENYU_HANDLER = "org.apache.shenyu.web.handler.ShenyuWebHandler";

    BlockingTaskAutoConfiguration() {}

    /** Not lazy even in a lazy application, where an unknown plugin would otherwise fail a request, not the start. */
    @Bean
    @Lazy(false)
    BlockingPlugins blockingPlugins(Settings settings, BlockingTaskExecutor executor) {
        // An executor of the application's own may lack one.
        settings.plugins().forEach(plugin -> executor.domain(plugin.domain()));
        return new BlockingPlugins(settings.plugins(), executor::domain);
    }

    @Bean
    SmartInitializingSingleton blockingPluginsAreMoved(BlockingPlugins plugins, ApplicationContext context) {
        return () -> {
            if (isShenyuGateway(context) && !plugins.unasked().isEmpty()) {
                throw new InvalidSettingException(
                        PREFIX + ".plugins lists " + plugins.unasked()
                                + ", but nothing in this ShenYu gateway moves them onto the executor.",
                        "Add the dependency io.shenyu:shenyu-executor-starter, or set the list to []. A plugin that"
                                + " moves itself must call BlockingPlugins.domain(name) as its bean is created.");
            }
        };
    }

    /** Adds the listeners late, so that they may themselves depend on the executor. */
    @Bean
    SmartInitializingSingleton blockingTaskListeners(
            BlockingTaskExecutor executor, ObjectProvider<TaskListener> listeners) {
        return () -> listeners.orderedStream().forEach(executor::addListener);
    }

    /** In a lazy application this creates the handler, which is when the starter asks for the plugins. */
    private static boolean isShenyuGateway(ApplicationContext context) {
        ClassLoader loader = context.getClassLoader();
        return ClassUtils.isPresent(SHENYU_HANDLER, loader)
                && !context.getBeansOfType(ClassUtils.resolveClassName(SHENYU_HANDLER, loader))
                        .isEmpty();
    }
}
