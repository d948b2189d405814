package io.shenyu.executor.spring.http;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.util.ClassUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestTemplate;

/**
 * Proxies the builder beans, so that the {@link RequestGuard} is added at {@code build()}, after the application has chosen
 * its request factory. What they return is proxied in turn: a changed builder, or a client, which has {@code mutate()}.
 */
final class BuilderGuarding implements SmartInstantiationAwareBeanPostProcessor {
    static final String CLIENT_BUILDER = "org.springframework.web.client.DefaultRestClientBuilder";

    /** It moved in Boot 4. */
    static final Set<String> TEMPLATE_BUILDERS = Set.of(
            "org.springframework.boot.web.client.RestTemplateBuilder",
            "org.springframework.boot.restclient.RestTemplateBuilder");

    private final Supplier<DeadlineHeader> header;

    BuilderGuarding(Supplier<DeadlineHeader> header) {
        this.header = header;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return proxyIfBuilder(bean);
    }

    /** Spring AOT calls this, and keeps the classes that it generates. */
    @Override
    public Class<?> determineBeanType(Class<?> type, String name) {
        if (!TEMPLATE_BUILDERS.contains(type.getName())) {
            return type;
        }
        GuardedTemplates.create(header.get());
        return proxyOf(type).getProxyClass(type.getClassLoader());
    }

    static void guardFactoryOf(RestClient.Builder builder, DeadlineHeader header) {
        if (builder.getClass().getName().equals(CLIENT_BUILDER)
                && new DirectFieldAccessor(builder).getPropertyValue("requestFactory")
                        instanceof ClientHttpRequestFactory factory
                && !(factory instanceof RequestGuard)) {
            builder.requestFactory(new RequestGuard(factory, header));
        }
    }

    private Object proxyIfBuilder(Object object) {
        Class<?> type = object.getClass();
        if (TEMPLATE_BUILDERS.contains(type.getName())) {
            return proxy(type, object);
        }
        return type.getName().equals(CLIENT_BUILDER) ? proxy(RestClient.Builder.class, object) : object;
    }

    private Object proxy(Class<?> type, Object target) {
        ProxyFactory proxy = proxyOf(type);
        proxy.setTarget(target);
        return proxy.getProxy(type.getClassLoader());
    }

    private ProxyFactory proxyOf(Class<?> type) {
        var proxy = type.isInterface() ? new ProxyFactory(new Class<?>[] {type}) : new ProxyFactory();
        proxy.setTargetClass(type);
        proxy.setOpaque(true);
        proxy.addAdvice((MethodInterceptor) this::intercept);
        return proxy;
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Object intercept(MethodInvocation call) throws Throwable {
        Object target = requireNonNull(call.getThis());
        if (!call.getMethod().getName().equals("build") || call.getArguments().length > 0) {
            Object result = call.proceed();
            return result == null || result == target
                    ? result
                    : proxyIfBuilder(result); // Spring maps the target itself
        }
        if (target instanceof RestClient.Builder builder) {
            guardFactoryOf(builder, header.get());
            return proxy(RestClient.class, builder.build());
        }
        return AopUtils.invokeJoinpointUsingReflection(
                target,
                ClassUtils.getMethod(target.getClass(), "configure", RestTemplate.class),
                new Object[] {GuardedTemplates.create(header.get())});
    }
}
