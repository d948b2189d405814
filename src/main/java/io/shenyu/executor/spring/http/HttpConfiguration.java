package io.shenyu.executor.spring.http;

import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.http.client.support.HttpAccessor;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClient;

/** Adds the {@link RequestGuard} to each {@code RestClient} and {@code RestTemplate} that Boot's builders make. */
@ConditionalOnClass(RestClient.class)
@ImportRuntimeHints(HttpHints.class)
public final class HttpConfiguration {
    HttpConfiguration() {}

    /** The customizer interfaces moved in Boot 4, so the bean is a proxy of those that this application has. */
    @Bean
    static BeanFactoryPostProcessor blockingTaskHttpCustomizerRegistration() {
        return beans -> {
            ClassLoader loader = beans.getBeanClassLoader();
            Class<?>[] customizers = customizerInterfaces(loader);
            if (customizers.length > 0) {
                beans.registerSingleton("blockingTaskHttpCustomizer", customizer(customizers, loader));
            }
        };
    }

    static Class<?>[] customizerInterfaces(@Nullable ClassLoader loader) {
        return Stream.of(
                        "org.springframework.boot.web.client.RestClientCustomizer",
                        "org.springframework.boot.web.client.RestTemplateCustomizer",
                        "org.springframework.boot.restclient.RestClientCustomizer",
                        "org.springframework.boot.restclient.RestTemplateCustomizer")
                .filter(name -> ClassUtils.isPresent(name, loader))
                .map(name -> ClassUtils.resolveClassName(name, loader))
                .toArray(Class<?>[]::new);
    }

    private static Object customizer(Class<?>[] interfaces, @Nullable ClassLoader loader) {
        var guard = new RequestGuard();
        var proxy = new ProxyFactory(interfaces);
        proxy.setOpaque(true);
        proxy.setTarget(guard);
        proxy.addAdvice((MethodInterceptor) call -> {
            if (!call.getMethod().getName().equals("customize")) {
                return call.proceed();
            }
            if (call.getArguments()[0] instanceof RestClient.Builder builder) {
                builder.requestInitializer(guard);
            } else if (call.getArguments()[0] instanceof HttpAccessor template) {
                template.getClientHttpRequestInitializers().add(guard);
            }
            return null;
        });
        return proxy.getProxy(loader);
    }
}
