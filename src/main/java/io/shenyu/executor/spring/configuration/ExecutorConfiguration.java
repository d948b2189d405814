package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.spring.BlockingDomainCustomizer;
import io.shenyu.executor.spring.BlockingTaskExecutorCustomizer;
import java.time.Duration;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Provides the executor, unless the application has its own. */
@Import({
    PropagationConfiguration.Agent.class,
    PropagationConfiguration.AllowList.class,
    PropagationConfiguration.NoAllowList.class,
    PropagationConfiguration.Tracing.class
})
public final class ExecutorConfiguration {
    private static final Duration SPRINGS_PHASE_TIMEOUT = Duration.ofSeconds(30);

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
}
