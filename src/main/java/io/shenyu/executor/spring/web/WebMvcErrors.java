package io.shenyu.executor.spring.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** Translates our failures and hands them to the application's own resolvers or error page. */
final class WebMvcErrors implements HandlerExceptionResolver, Ordered, SmartInitializingSingleton {
    private final ExceptionHandlers exceptionHandlers;
    private final ApplicationContext context;
    private volatile List<HandlerExceptionResolver> resolvers = List.of();

    WebMvcErrors(ApplicationContext context) {
        this.exceptionHandlers = new ExceptionHandlers(context);
        this.context = context;
    }

    @Override
    public void afterSingletonsInstantiated() {
        resolvers = OtherBeans.of(HandlerExceptionResolver.class, this, context);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        Optional<Exception> ours = HttpErrors.find(failure);
        if (ours.isEmpty()) {
            return null;
        }
        if (response.isCommitted()) {
            throw ErrorFilter.abort(request, ours.get());
        }
        Exception presented = exceptionHandlers.present(ours.get(), handler);
        return resolvers.stream()
                .map(resolver -> resolver.resolveException(request, response, handler, presented))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }
}
