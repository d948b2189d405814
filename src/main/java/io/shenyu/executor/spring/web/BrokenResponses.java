package io.shenyu.executor.spring.web;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.reactivestreams.Publisher;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.HttpHandlerDecoratorFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.http.server.reactive.ServerHttpResponseDecorator;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Closes the connection if a task fails after the response has begun, which shows the client that the body is incomplete.
 * An error handler may swallow that failure, so it is noted on its way there, and raised again outside all handlers.
 */
final class BrokenResponses implements HttpHandlerDecoratorFactory {

    @Override
    public HttpHandler apply(HttpHandler handler) {
        return (request, response) -> {
            var noted = new AtomicReference<Throwable>();
            return handler.handle(request, response)
                    .contextWrite(context -> context.put(BrokenResponses.class, noted))
                    .then(Mono.defer(() -> noted.get() == null ? Mono.empty() : Mono.error(noted.get())));
        };
    }

    /** Passes a failure on, and notes it if it is ours and the response has begun. */
    static <T> Mono<T> noting(ServerHttpResponse response, Throwable failure) {
        return Mono.deferContextual(context -> {
            if (response.isCommitted() && HttpErrors.find(failure).isPresent()) {
                context.<AtomicReference<Throwable>>getOrEmpty(BrokenResponses.class)
                        .ifPresent(noted -> noted.set(failure));
            }
            return Mono.error(failure);
        });
    }

    /** For a controller that writes the body itself, whose errors WebFlux takes straight to its exception handlers. */
    static ServerWebExchange watchWrites(ServerWebExchange exchange) {
        ServerHttpResponse response = exchange.getResponse();
        return exchange.mutate()
                .response(
                        response instanceof ZeroCopyHttpOutputMessage
                                ? new WatchedZeroCopy(response)
                                : new Watched(response))
                .build();
    }

    private static class Watched extends ServerHttpResponseDecorator {
        Watched(ServerHttpResponse response) {
            super(response);
        }

        @Override
        public Mono<Void> writeWith(Publisher<? extends DataBuffer> body) {
            return super.writeWith(body).onErrorResume(failure -> noting(this, failure));
        }

        @Override
        public Mono<Void> writeAndFlushWith(Publisher<? extends Publisher<? extends DataBuffer>> body) {
            return super.writeAndFlushWith(body).onErrorResume(failure -> noting(this, failure));
        }
    }

    /** Controllers cast the response to this interface to send a file. */
    private static final class WatchedZeroCopy extends Watched implements ZeroCopyHttpOutputMessage {
        WatchedZeroCopy(ServerHttpResponse response) {
            super(response);
        }

        @Override
        public Mono<Void> writeWith(Path file, long position, long count) {
            return ((ZeroCopyHttpOutputMessage) getDelegate()).writeWith(file, position, count);
        }
    }
}
