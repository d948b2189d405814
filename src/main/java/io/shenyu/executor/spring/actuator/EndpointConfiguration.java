package io.shenyu.executor.spring.actuator;

import io.shenyu.executor.BlockingTaskExecutor;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/** Creates the endpoint only once the user exposes it, since it shows stack traces. */
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
final class EndpointConfiguration {

    /** Never lazy, since the first answer tells of the minute before it. */
    @Bean
    @Lazy(false)
    @ConditionalOnAvailableEndpoint
    BlockingTasksEndpoint blockingTasksEndpoint(BlockingTaskExecutor executor, Watches watches) {
        return new BlockingTasksEndpoint(executor, watches);
    }
}
