package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.spring.BlockingDomainCustomizer;
import io.shenyu.executor.spring.BlockingTaskExecutorCustomizer;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Scope;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.env.Environment;

/** Provides the executor, unless the application has its own. */
@Import({
    ExecutorConfiguration.Ours.class,
    PropagationConfiguration.Agent.class,
    PropagationConfiguration.Defaults.class,
    PropagationConfiguration.AllowList.class,
    PropagationConfiguration.NoAllowList.class,
    PropagationConfiguration.Tracing.class
})
public final class ExecutorConfiguration {
    ExecutorConfiguration() {}

    @Bean
    static CachedHandleCheck blockingTaskCachedHandleCheck() {
        return new CachedHandleCheck();
    }

    @Bean
    @RegisterReflectionForBinding({BlockingTaskProperties.class, DomainProperties.class})
    Settings blockingTaskSettings(Environment environment) {
        return new Settings(environment);
    }

    @ConditionalOnMissingBean(BlockingTaskExecutor.class)
    static final class Ours {
        private static final String EXECUTOR = "blockingTaskExecutor";
        private static final String LIFECYCLE = "blockingTaskLifecycle";
        private static final Duration SPRINGS_PHASE_TIMEOUT = Duration.ofSeconds(30);

        @Bean
        ExecutorFactory.Product blockingTaskProduct(
                Settings settings,
                ConfigurableApplicationContext context,
                ObjectProvider<ContextPropagator> propagators,
                ObjectProvider<PluginDefaults> pluginDefaults,
                ObjectProvider<BlockingDomainCustomizer> domainCustomizers,
                ObjectProvider<BlockingTaskExecutorCustomizer> customizers) {
            Duration phaseTimeout = Binder.get(context.getEnvironment())
                    .bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                    .orElseGet(() -> SPRINGS_PHASE_TIMEOUT);
            var setup = new DomainSetup(
                    settings,
                    pluginDefaults.stream().toList(),
                    domainCustomizers.orderedStream().toList());
            var product = new ExecutorFactory(setup).create(phaseTimeout, builder -> {
                customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
                propagators.orderedStream().forEach(builder::addPropagator);
            });
            // Not a bean, which Spring would create at the first event of any kind, and the executor with it.
            context.addApplicationListener(
                    new RefreshListener(() -> product.live().refresh(context.getEnvironment())));
            return product;
        }

        @Bean(LIFECYCLE)
        ExecutorLifecycle blockingTaskLifecycle(ExecutorFactory.Product product) {
            return new ExecutorLifecycle(product.engine());
        }

        @Bean(EXECUTOR)
        BlockingTaskExecutor blockingTaskExecutor(ExecutorLifecycle lifecycle) {
            return lifecycle.executor();
        }

        /** Spring takes a null for no bean. The lifecycle closes the executor, after the beans that use it. */
        @Bean(destroyMethod = "")
        @Nullable
        ExecutorTestKit blockingTaskTestKit(ExecutorFactory.Product product) {
            return product.kit();
        }

        // For /actuator/configprops, which asks for these anew with each request.

        @Bean
        @Scope(BeanDefinition.SCOPE_PROTOTYPE)
        BlockingTaskProperties blockingTaskProperties(ExecutorFactory.Product product) {
            return product.live().inForce().properties();
        }

        @Bean
        @Scope(BeanDefinition.SCOPE_PROTOTYPE)
        DomainProperties blockingTaskDomainDefaults(ExecutorFactory.Product product) {
            return product.live().inForce().defaults();
        }

        /** Spring stops a bean before those that it depends on, whatever their phases, so that its last tasks are accepted. */
        @Bean
        ApplicationListener<ContextRefreshedEvent> blockingTaskStopOrder(ConfigurableListableBeanFactory beans) {
            return refreshed -> Stream.of(beans.getDependentBeans(EXECUTOR))
                    .forEach(user -> beans.registerDependentBean(LIFECYCLE, user));
        }
    }
}
