package io.shenyu.executor.spring.web;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.Ordered;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** Translates our failures and hands them to the application's own resolvers or error page. */
final class WebMvcErrors implements HandlerExceptionResolver, Ordered, SmartInitializingSingleton {
    private static final System.Logger LOG = System.getLogger("io.shenyu.executor");

    private final ExceptionHandlers exceptionHandlers;
    private final ObjectProvider<HandlerExceptionResolver> resolverBeans;
    private volatile List<HandlerExceptionResolver> resolvers = List.of();

    WebMvcErrors(ExceptionHandlers exceptionHandlers, ObjectProvider<HandlerExceptionResolver> resolverBeans) {
        this.exceptionHandlers = exceptionHandlers;
        this.resolverBeans = resolverBeans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        resolvers = resolverBeans
                .orderedStream()
                .filter(other -> !(other instanceof WebMvcErrors))
                .toList();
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
        if (endsCommitted(response, ours.get())) {
            return new ModelAndView();
        }
        Exception presented = exceptionHandlers.present(ours.get(), handler);
        return resolvers.stream()
                .map(resolver -> resolver.resolveException(request, response, handler, presented))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** An exception handler, or the container's error page, would append its body to the one already begun. */
    private static boolean endsCommitted(ServletResponse response, Exception ours) {
        if (response.isCommitted()) {
            LOG.log(Level.WARNING, () -> "Ending a response that had already begun: " + ours.getMessage());
        }
        return response.isCommitted();
    }

    /** Catches what other filters throw, which never reaches a resolver. */
    static final class OuterFilter implements Filter, Ordered {

        /** Inside Boot's observation filter, which then records the status, and outside Spring Security's. */
        @Override
        public int getOrder() {
            return HIGHEST_PRECEDENCE + 10;
        }

        @Override
        public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            try {
                chain.doFilter(request, response);
            } catch (ServletException | RuntimeException failure) {
                Optional<Exception> ours = HttpErrors.find(failure);
                if (ours.isEmpty() || !(response instanceof HttpServletResponse http)) {
                    throw failure;
                }
                if (!endsCommitted(http, ours.get())) {
                    ResponseStatusException error = HttpErrors.withStatus(ours.get());
                    http.sendError(error.getStatusCode().value(), error.getReason());
                }
            }
        }
    }
}
