package io.shenyu.executor.spring.requests;

import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.InboundDeadline;
import java.util.function.LongSupplier;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Puts the time that a WebFlux request has left into its Reactor context, where its tasks find it. */
record DeadlineWebFilter(RequestRules rules) implements WebFilter, Ordered {

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 10;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (rules.excludes(request.getPath().pathWithinApplication())) {
            return chain.filter(exchange);
        }
        long start = System.nanoTime();
        long timeout = Math.min(
                Durations.nanos(rules.domain.taskTimeout()), rules.callersTimeout(request.getHeaders()::getFirst));
        LongSupplier nanosLeft =
                () -> exchange.getResponse().isCommitted() ? Durations.FOREVER : timeout - (System.nanoTime() - start);
        return chain.filter(exchange).contextWrite(context -> context.put(InboundDeadline.class, nanosLeft));
    }
}
