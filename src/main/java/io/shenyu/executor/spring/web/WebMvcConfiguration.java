package io.shenyu.executor.spring.web;

import java.util.List;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Gives the executor's failures their status in Spring MVC, and lets controllers return a task's handle. */
@ConditionalOnClass(WebMvcConfigurer.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class WebMvcConfiguration {
    WebMvcConfiguration() {}

    @Bean
    WebMvcErrors blockingTaskWebMvcErrors(ApplicationContext context) {
        return new WebMvcErrors(context);
    }

    @Bean
    ErrorFilter blockingTaskErrorFilter() {
        return new ErrorFilter();
    }

    @Bean
    WebMvcConfigurer blockingTaskWebMvcConfigurer() {
        return new WebMvcConfigurer() {
            @Override
            public void addReturnValueHandlers(List<HandlerMethodReturnValueHandler> handlers) {
                handlers.add(new TaskHandleReturnValueHandler());
            }
        };
    }
}
