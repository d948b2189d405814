package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.spring.BlockingDomainCustomizer;
import io.shenyu.executor.spring.BlockingTaskExecutorCustomizer;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.core.env.Environment;

/** Provides the executor, unless the application has its own. */
@Import({
    ExecutorConfiguration.Ours.class,
    PropagationConfiguration.Agent.class,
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

        @Bean(LIFECYCLE)
        ExecutorLifecycle blockingTaskLifecycle(
                Settings settings,
                Environment environment,
                ObjectProvider<ContextPropagator> propagators,
                ObjectProvider<BlockingDomainCustomizer> domainCustomizers,
                ObjectProvider<BlockingTaskExecutorCustomizer> customizers) {
            Duration phaseTimeout = Binder.get(environment)
                    .bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                    .orElseGet(() -> SPRINGS_PHASE_TIMEOUT);
            return new ExecutorLifecycle(new ExecutorFactory(settings)
                    .create(phaseTimeout, domainCustomizers.orderedStream().toList(), builder -> {
                        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
                        propagators.orderedStream().forEach(builder::addPropagator);
                    }));
        }

        @Bean(EXECUTOR)
        BlockingTaskExecutor blockingTaskExecutor(ExecutorLifecycle lifecycle) {
            return lifecycle.executor();
        }

        /** Spring stops a bean before those that it depends on, whatever their phases, so that its last tasks are accepted. */
        @Bean
        ApplicationListener<ContextRefreshedEvent> blockingTaskStopOrder(ConfigurableListableBeanFactory beans) {
            return refreshed -> Stream.of(beans.getDependentBeans(EXECUTOR))
                    .forEach(user -> beans.registerDependentBean(LIFECYCLE, user));
        }
    }
}
