package io.shenyu.executor.spring.aop;

import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;

/** Proxies the annotated beans. It turns no auto-proxying on, which would wake the application's idle advisors. */
public final class AnnotationConfiguration {
    static final String ADVISING = "blockingTaskAdvising";

    AnnotationConfiguration() {}

    @Bean(ADVISING)
    static BeanAdvising blockingTaskAdvising(ConfigurableListableBeanFactory beans) {
        return new BeanAdvising(beans);
    }

    @Bean
    static AnnotationHints blockingTaskAnnotationHints() {
        return new AnnotationHints();
    }
}
