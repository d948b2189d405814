package io.shenyu.executor.spring.web;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;

/**
 * Decides what the application's {@code @ExceptionHandler} methods get to see. One that asks for our exception gets it.
 * All others get one with a status, which a catch-all handler already knows how to answer.
 */
final class ExceptionHandlers {
    private final Supplier<@Nullable List<ControllerAdviceBean>> advice;
    private final Map<Class<?>, ExceptionHandlerMethodResolver> methods = new ConcurrentHashMap<>();

    ExceptionHandlers(ApplicationContext context) {
        this.advice = SingletonSupplier.of(() -> ControllerAdviceBean.findAnnotatedBeans(context));
    }

    Throwable presentIfOurs(Throwable failure, @Nullable Object handler) {
        return HttpErrors.find(failure)
                .<Throwable>map(ours -> present(ours, handler))
                .orElse(failure);
    }

    Exception present(Exception ours, @Nullable Object handler) {
        Class<?> controller = handler instanceof HandlerMethod method ? method.getBeanType() : null;
        Stream<Class<?>> adviceTypes = Objects.requireNonNull(advice.get()).stream()
                .filter(bean -> bean.isApplicableToBeanType(controller))
                .map(ControllerAdviceBean::getBeanType);
        boolean askedFor = Stream.concat(Stream.ofNullable(controller), adviceTypes)
                .filter(Objects::nonNull)
                .anyMatch(type -> asksFor(type, ours));
        return askedFor ? ours : HttpErrors.withStatus(ours);
    }

    /** Each of ours extends a specific exception of the JDK, such as TimeoutException, which extends a general one. */
    private boolean asksFor(Class<?> type, Exception ours) {
        var resolver = methods.computeIfAbsent(type, ExceptionHandlerMethodResolver::new);
        Class<?> general = ours.getClass().getSuperclass().getSuperclass();
        Method chosen = resolver.resolveMethodByExceptionType(ours.getClass());
        return chosen != null
                && !chosen.equals(resolver.resolveMethodByExceptionType(general.asSubclass(Throwable.class)));
    }
}
