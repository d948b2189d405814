package io.shenyu.executor.spring.web;

import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.DispatchExceptionHandler;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;

/**
 * Translates our failures ahead of each of the three places where WebFlux handles errors. It never writes a response:
 * the application's own handlers do.
 */
final class WebFluxErrors
        implements HandlerAdapter, DispatchExceptionHandler, WebExceptionHandler, Ordered, SmartInitializingSingleton {
    private final ExceptionHandlers exceptionHandlers;
    private final ApplicationContext context;
    private volatile List<HandlerAdapter> adapters = List.of();

    WebFluxErrors(ApplicationContext context) {
        this.exceptionHandlers = new ExceptionHandlers(context);
        this.context = context;
    }

    @Override
    public void afterSingletonsInstantiated() {
        adapters = OtherBeans.of(HandlerAdapter.class, this, context);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerMethod && adapterFor(handler).isPresent();
    }

    /** The errors of a controller's result go straight to the advice, and only an adapter can get in between. */
    @Override
    public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
        return adapterFor(handler)
                .orElseThrow()
                .handle(
                        writesItself((HandlerMethod) handler) ? BrokenResponses.watchWrites(exchange) : exchange,
                        handler)
                .doOnNext(result -> translateErrorsOf(result, handler));
    }

    /** Errors of functional endpoints, on their way to controller advice. */
    @Override
    public Mono<HandlerResult> handleError(ServerWebExchange exchange, Throwable failure) {
        return BrokenResponses.<HandlerResult>noting(exchange.getResponse(), failure)
                .onErrorMap(same -> exceptionHandlers.presentIfOurs(same, null));
    }

    /** Errors of filters and gateway plugins, and whatever no advice has handled. */
    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable failure) {
        return BrokenResponses.<Void>noting(exchange.getResponse(), failure)
                .onErrorMap(same -> HttpErrors.find(same)
                        .<Throwable>map(HttpErrors::withStatus)
                        .orElse(same));
    }

    private static boolean writesItself(HandlerMethod handler) {
        for (MethodParameter parameter : handler.getMethodParameters()) {
            Class<?> type = parameter.getParameterType();
            if (type == ServerWebExchange.class || type == ServerHttpResponse.class) {
                return true;
            }
        }
        return false;
    }

    /** A handler's body would be appended to the one that has begun. */
    private static boolean isTooLate(ServerHttpResponse response, Throwable failure) {
        return response.isCommitted() && HttpErrors.find(failure).isPresent();
    }

    private void translateErrorsOf(HandlerResult result, Object handler) {
        DispatchExceptionHandler original = result.getExceptionHandler();
        if (original != null) {
            result.setExceptionHandler((failed, failure) -> isTooLate(failed.getResponse(), failure)
                    ? Mono.error(failure)
                    : original.handleError(failed, exceptionHandlers.presentIfOurs(failure, handler)));
        }
    }

    private Optional<HandlerAdapter> adapterFor(Object handler) {
        for (HandlerAdapter adapter : adapters) {
            if (adapter.supports(handler)) {
                return Optional.of(adapter);
            }
        }
        return Optional.empty();
    }
}
