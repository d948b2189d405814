package io.shenyu.executor.spring.http;

import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClient;

/** Adds the {@link RequestGuard} to each {@code RestClient} and {@code RestTemplate} that Boot's builders make. */
@ConditionalOnClass(RestClient.class)
@Import(HttpConfiguration.Reactive.class)
@ImportRuntimeHints(HttpHints.class)
public final class HttpConfiguration {
    HttpConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static BuilderGuarding blockingTaskHttpBuilderGuarding(BeanFactory beans) {
        return new BuilderGuarding(() -> DeadlineHeader.of(beans));
    }

    /**
     * For builders that are no beans, such as those of Boot 4's HTTP service clients. The customizer's interface moved in
     * Boot 4, so the bean is a proxy of the one that this application has.
     */
    @Bean
    static BeanFactoryPostProcessor blockingTaskHttpCustomizerRegistration() {
        return beans -> {
            ClassLoader loader = beans.getBeanClassLoader();
            Class<?>[] customizers = customizerInterfaces(loader);
            if (customizers.length > 0) {
                beans.registerSingleton("blockingTaskHttpCustomizer", customizer(customizers, loader, beans));
            }
        };
    }

    static Class<?>[] customizerInterfaces(@Nullable ClassLoader loader) {
        return Stream.of(
                        "org.springframework.boot.web.client.RestClientCustomizer",
                        "org.springframework.boot.restclient.RestClientCustomizer")
                .filter(name -> ClassUtils.isPresent(name, loader))
                .map(name -> ClassUtils.resolveClassName(name, loader))
                .toArray(Class<?>[]::new);
    }

    private static Object customizer(Class<?>[] interfaces, @Nullable ClassLoader loader, BeanFactory beans) {
        var proxy = new ProxyFactory(interfaces);
        proxy.setOpaque(true);
        proxy.setTarget(new Object());
        proxy.addAdvice((MethodInterceptor) call -> {
            if (!call.getMethod().getName().equals("customize")) {
                return call.proceed();
            }
            BuilderGuarding.guardFactoryOf((RestClient.Builder) call.getArguments()[0], DeadlineHeader.of(beans));
            return null;
        });
        return proxy.getProxy(loader);
    }

    @ConditionalOnClass(name = "org.springframework.web.reactive.function.client.WebClient")
    static final class Reactive {
        Reactive() {}

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static BeanPostProcessor blockingTaskWebClientDeadlines(BeanFactory beans) {
            return new WebClientDeadlines(beans);
        }
    }
}
