package io.shenyu.executor.spring.requests;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.spring.configuration.Settings;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Adds the filter of the application's web stack, once {@code requests.timeout} is set. */
@Conditional(RequestsConfiguration.OnTimeout.class)
@Import({RequestsConfiguration.Servlet.class, RequestsConfiguration.Reactive.class})
public final class RequestsConfiguration {
    RequestsConfiguration() {}

    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Servlet {
        @Bean
        DeadlineFilter blockingTaskDeadlineFilter(
                Settings settings, BlockingTaskExecutor executor, ApplicationContext context) {
            return new DeadlineFilter(new RequestRules(settings, executor), new ActuatorPaths(context));
        }
    }

    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static final class Reactive {
        @Bean
        DeadlineWebFilter blockingTaskDeadlineWebFilter(Settings settings, BlockingTaskExecutor executor) {
            return new DeadlineWebFilter(new RequestRules(settings, executor));
        }
    }

    static final class OnTimeout implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Settings.existIn(context.getEnvironment(), "requests.timeout");
        }
    }
}
