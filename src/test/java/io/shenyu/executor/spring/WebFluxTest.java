package io.shenyu.executor.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.spring.bystander.InheritedRoutes;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.Order;
import org.springframework.http.ResponseEntity;
import org.springframework.http.ZeroCopyHttpOutputMessage;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerAdapter;
import org.springframework.web.reactive.HandlerResult;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class WebFluxTest extends WebApplicationContract {

    @Override
    Class<?> stack() {
        return Stack.class;
    }

    @Override
    WebApplicationType type() {
        return WebApplicationType.REACTIVE;
    }

    @Test
    void aClientThatLeavesBeforeAnyReplyCancelsItsTask() throws Exception {
        assertLeavingCancels("/endless");
    }

    @Test
    void theAdapterThatSpringWouldChooseHandlesAController() throws Exception {
        assertThat(get(context, "/adapted").get().statusCode()).isEqualTo(202);
    }

    @Test
    void aFunctionalEndpointGetsTheStatusToo() throws Exception {
        assertThat(get(context, "/functional").get().statusCode()).isEqualTo(503);
    }

    @ParameterizedTest
    @CsvSource({
        "/direct/mono/full, 418, advice saw TaskRejectedException",
        "/direct/mono/quick, 504, upgraded",
        "/direct/stage/quick, 504, upgraded",
        "/direct/business, 418, advice saw IllegalStateException",
        "/advised/thrown, 418, advice saw TaskRejectedException"
    })
    void adviceSeesOurOwnExceptionFromAMethodThatHasNoResult(String path, int status, String body) throws Exception {
        assertThat(get(context, path).get())
                .extracting(HttpResponse::statusCode, HttpResponse::body)
                .containsExactly(status, body);
    }

    @Test
    void aHandlerInheritedFromAnotherPackageAnswersAsWithoutUs() throws Exception {
        assertThat(get(context, "/inherited").get())
                .extracting(HttpResponse::statusCode, HttpResponse::body)
                .containsExactly(200, "{\"text\":\"hello\"}");
    }

    @Test
    void aResponseThatTheControllerBeganGetsNoSecondBodyAndDoesNotLookComplete() throws Exception {
        try (Socket socket = request("/committed")) {
            assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
                    .startsWith("HTTP/1.1 200")
                    .contains("first")
                    .doesNotContain("advice")
                    .doesNotEndWith("0\r\n\r\n");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/swallowing/own", "/committed?swallow", "/stream?swallow"})
    void aHandlerThatSwallowsTheFailureDoesNotMakeHalfABodyLookComplete(String path) {
        assertThatThrownBy(() -> get(context, path).get()).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aControllerThatWritesItsOwnResponseCanStillFallBackOrSendAFile() throws Exception {
        assertThat(get(context, "/swallowing/fallback").get().body()).isEqualTo("first, fallback");
        assertThat(get(context, "/swallowing/file").get().body()).isEqualTo("<?xml");
    }

    @Test
    void aClientThatLeavesAControllerThatWritesItsOwnResponseCancelsItsTask() throws Exception {
        assertLeavingCancels("/direct/mono/slow");
    }

    /** WebFlux takes these methods' errors to the advice before there is any result. */
    @RestController
    @RequestMapping("/direct")
    static class Direct implements UnderCatchAll {
        private final BlockingTaskExecutor executor;

        Direct(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        @GetMapping("/mono/{domain}")
        Mono<Void> mono(@PathVariable String domain, ServerWebExchange exchange) {
            return waitIn(domain).then();
        }

        @GetMapping("/stage/{domain}")
        CompletionStage<Void> stage(@PathVariable String domain, ServerWebExchange exchange) {
            return waitIn(domain).then().toFuture();
        }

        @GetMapping("/business")
        Mono<Void> business(ServerWebExchange exchange) {
            return waitIn("full").onErrorMap(IllegalStateException::new).then();
        }

        @ExceptionHandler(TaskTimeoutException.class)
        ResponseEntity<String> onTimeout() {
            return ResponseEntity.status(504).body("upgraded");
        }

        private Mono<String> waitIn(String domain) {
            return BlockingTaskMono.fromCallable(executor.domain(domain), WebApplicationContract::forever);
        }
    }

    @RestController
    static class Streaming {
        private final BlockingTaskExecutor executor;

        Streaming(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        @GetMapping("/committed")
        Mono<Void> committed(ServerHttpResponse response) {
            Mono<String> late =
                    BlockingTaskMono.fromCallable(executor.domain("quick"), WebApplicationContract::forever);
            return response.writeAndFlushWith(Flux.concat(Mono.just("first"), late)
                    .map(text -> Mono.just(response.bufferFactory().wrap(text.getBytes(US_ASCII)))));
        }
    }

    @RestController
    @RequestMapping("/swallowing")
    static class Swallowing {
        private final Mono<String> late;

        Swallowing(BlockingTaskExecutor executor) {
            late = Mono.defer(
                    () -> BlockingTaskMono.fromCallable(executor.domain("quick"), WebApplicationContract::forever));
        }

        @GetMapping("/own")
        Mono<Void> own(ServerWebExchange exchange) {
            return write(exchange.getResponse(), late);
        }

        @GetMapping("/fallback")
        Mono<Void> fallback(ServerHttpResponse response) {
            return write(response, late.onErrorReturn(", fallback"));
        }

        @GetMapping("/file")
        Mono<Void> file(ServerHttpResponse response) {
            return ((ZeroCopyHttpOutputMessage) response).writeWith(Path.of("pom.xml"), 0, 5);
        }

        @ExceptionHandler
        Mono<Void> any(Exception failure, ServerWebExchange exchange) {
            return exchange.getResponse().setComplete();
        }

        private static Mono<Void> write(ServerHttpResponse response, Mono<String> second) {
            return response.writeWith(Flux.concat(Mono.just("first"), second)
                    .map(text -> response.bufferFactory().wrap(text.getBytes(US_ASCII))));
        }
    }

    @RestController
    static class Heir extends InheritedRoutes {
        @GetMapping("/adapted")
        String adapted() {
            return "not adapted";
        }
    }

    @EnableAutoConfiguration
    @Import({Direct.class, Streaming.class, Swallowing.class, Heir.class})
    static class Stack {

        /** Boot would prefer Tomcat, which is on the class path for the MVC tests. */
        @Bean
        NettyReactiveWebServerFactory server(ReactorResourceFactory eventLoops) {
            var server = new NettyReactiveWebServerFactory();
            server.setResourceFactory(eventLoops);
            return server;
        }

        /** Closing one application would otherwise stop the event loops of every other in this JVM. */
        @Bean
        ReactorResourceFactory eventLoops() {
            var eventLoops = new ReactorResourceFactory();
            eventLoops.setUseGlobalResources(false);
            eventLoops.setShutdownQuietPeriod(Duration.ZERO);
            return eventLoops;
        }

        /** The dispatcher uses this, though injection would leave it out. */
        @Bean(autowireCandidate = false)
        HandlerAdapter ownAdapter() {
            return new HandlerAdapter() {
                @Override
                public boolean supports(Object handler) {
                    return handler instanceof HandlerMethod method
                            && method.getMethod().getName().equals("adapted");
                }

                @Override
                public Mono<HandlerResult> handle(ServerWebExchange exchange, Object handler) {
                    exchange.getResponse().setRawStatusCode(202);
                    return Mono.empty();
                }
            };
        }

        @Bean
        @Order(-2)
        WebExceptionHandler swallowing() {
            return (exchange, failure) -> exchange.getRequest().getQueryParams().containsKey("swallow")
                    ? exchange.getResponse().setComplete()
                    : Mono.error(failure);
        }

        @Bean
        WebFilter filter(BlockingTaskExecutor executor) {
            return (exchange, chain) -> exchange.getRequest().getPath().value().equals("/filtered")
                    ? BlockingTaskMono.fromCallable(executor.domain("full"), () -> "ran")
                            .then()
                    : chain.filter(exchange);
        }

        @Bean
        RouterFunction<ServerResponse> functional(BlockingTaskExecutor executor) {
            return RouterFunctions.route()
                    .GET(
                            "/functional",
                            request -> BlockingTaskMono.fromCallable(executor.domain("full"), () -> "ran")
                                    .flatMap(ServerResponse.ok()::bodyValue))
                    .build();
        }
    }
}
