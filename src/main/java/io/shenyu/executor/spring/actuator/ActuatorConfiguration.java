package io.shenyu.executor.spring.actuator;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.spring.configuration.Settings;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;

/** Starts the watches, and adds the meters and the endpoint where the application has their libraries. */
@Import({MetricsConfiguration.class, EndpointConfiguration.class})
public final class ActuatorConfiguration {
    ActuatorConfiguration() {}

    @Bean
    @Lazy(false)
    Watches blockingTaskWatches(Settings settings, BlockingTaskExecutor executor) {
        return new Watches(settings, executor);
    }
}
