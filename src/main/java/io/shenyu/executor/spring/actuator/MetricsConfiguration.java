package io.shenyu.executor.spring.actuator;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.micrometer.BlockingTaskMetrics;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Offers meter binders, which Boot binds to its registries. That needs no ordering, so holds on Boot 3 and 4 alike. */
@ConditionalOnClass(MeterBinder.class)
final class MetricsConfiguration {

    @Bean
    @ConditionalOnMissingBean
    BlockingTaskMetrics blockingTaskMetrics(BlockingTaskExecutor executor) {
        return new BlockingTaskMetrics(executor);
    }

    @Bean
    WatchMetrics blockingTaskWatchMetrics(Watches watches, BlockingTaskExecutor executor) {
        return new WatchMetrics(watches, executor);
    }
}
