package io.shenyu.executor.spring.web;

import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.reactive.HandlerAdapter;

/** Gives the executor's failures their status in WebFlux. */
@ConditionalOnClass(HandlerAdapter.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
public final class WebFluxConfiguration {
    WebFluxConfiguration() {}

    @Bean
    BrokenResponses blockingTaskBrokenResponses() {
        return new BrokenResponses();
    }

    @Bean
    WebFluxErrors blockingTaskWebFluxErrors(ApplicationContext context) {
        return new WebFluxErrors(context);
    }
}
