package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.TaskHandle;
import java.lang.reflect.Method;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.util.CollectionUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Refuses a cache annotation on a method that returns a handle. Spring does not know the type, so it would either fail
 * on each call or cache the handle itself, and with it a timeout or another caller's cancellation.
 */
final class CachedHandleCheck implements BeanPostProcessor {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Advised proxy) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor.getAdvice() instanceof CacheAspectSupport caching
                        && caching.getCacheOperationSource() != null) {
                    check(AopUtils.getTargetClass(bean), caching.getCacheOperationSource());
                }
            }
        }
        return bean;
    }

    private static void check(Class<?> type, CacheOperationSource operations) {
        for (Method method : ReflectionUtils.getAllDeclaredMethods(type)) {
            if (TaskHandle.class.isAssignableFrom(method.getReturnType())
                    && !CollectionUtils.isEmpty(operations.getCacheOperations(method, type))) {
                throw new InvalidSettingException(
                        "The method " + type.getName() + "." + method.getName()
                                + " has a cache annotation, but returns a TaskHandle, which Spring cannot cache.",
                        "Return a CompletableFuture, from handle.completion().toCompletableFuture(), or a Mono.");
            }
        }
    }
}
