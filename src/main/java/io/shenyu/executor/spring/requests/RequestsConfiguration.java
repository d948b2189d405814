package io.shenyu.executor.spring.requests;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.spring.configuration.Settings;
import jakarta.servlet.DispatcherType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Adds the filter of the application's web stack, once {@code requests.timeout} is set. */
@Conditional(RequestsConfiguration.OnTimeout.class)
@Import({RequestsConfiguration.Servlet.class, RequestsConfiguration.Reactive.class})
public final class RequestsConfiguration {
    RequestsConfiguration() {}

    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Servlet {
        @Bean
        FilterRegistrationBean<DeadlineFilter> blockingTaskDeadlineFilter(
                Settings settings, BlockingTaskExecutor executor, ApplicationContext context) {
            var registration = new FilterRegistrationBean<>(
                    new DeadlineFilter(new RequestRules(settings, executor), new ActuatorPaths(context)));
            registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.FORWARD);
            // Just inside Spring Session's filter, which must still save the session after a timeout.
            registration.setOrder(Ordered.HIGHEST_PRECEDENCE + 51);
            return registration;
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
