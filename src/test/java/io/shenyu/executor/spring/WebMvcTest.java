package io.shenyu.executor.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.reactor.BlockingTaskMono;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.context.request.async.DeferredResultProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncManager;
import org.springframework.web.context.request.async.WebAsyncUtils;

class WebMvcTest extends WebApplicationContract {

    @Override
    Class<?> stack() {
        return Stack.class;
    }

    @Override
    WebApplicationType type() {
        return WebApplicationType.SERVLET;
    }

    @Test
    void aControllerMayReturnAHandle() throws Exception {
        assertThat(get(context, "/handle").get().body()).isEqualTo("[1,2]");
    }

    @Test
    void aHandleHasNoDeadlineButItsOwn() throws Exception {
        assertThat(Long.parseLong(get(context, "/container-timeout").get().body()))
                .isNotPositive();
    }

    @Test
    void aBodyThatTheControllerBeganIsCutOffWithNothingAdded() throws Exception {
        try (Socket socket = request("/half-written")) {
            assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("first\r\n");
        }
        assertThatThrownBy(() -> get(context, "/half-written").get()).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aHandleIsCancelledWhenTheContainerEndsTheRequest() throws Exception {
        Domain slow = domain(context, "slow");
        long cancelled = slow.stats().cancelled();
        get(context, "/impatient").get();
        await().until(() ->
                slow.stats().cancelled() == cancelled + 1 && slow.stats().active() == 0);
    }

    @ParameterizedTest
    @CsvSource({
        "/handle/full, 503",
        "/handle/quick, 504",
        "/join/full, 503",
        "/get/quick, 504",
        "/block/quick, 504",
        "/advised/thrown, 503",
        "/advised/async, 503",
        "/particular/thrown, 503"
    })
    void everyWayOfWaitingGetsTheStatus(String path, int status) throws Exception {
        assertThat(get(context, path).get().statusCode()).isEqualTo(status);
    }

    @EnableAutoConfiguration
    @RestController
    static class Stack {
        private final BlockingTaskExecutor executor;

        Stack(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        @Bean
        Filter filter() {
            return (request, response, chain) -> {
                if (((HttpServletRequest) request).getRequestURI().equals("/filtered")) {
                    join("full");
                }
                chain.doFilter(request, response);
            };
        }

        @GetMapping("/handle")
        TaskHandle<List<Integer>> value() {
            return executor.submit("slow", () -> List.of(1, 2));
        }

        @GetMapping("/handle/{domain}")
        TaskHandle<String> handle(@PathVariable String domain) {
            return executor.submit(domain, WebApplicationContract::forever);
        }

        @GetMapping("/impatient")
        TaskHandle<String> impatient(HttpServletRequest request) {
            WebAsyncManager async = WebAsyncUtils.getAsyncManager(request);
            async.registerDeferredResultInterceptors(new DeferredResultProcessingInterceptor() {
                @Override
                public <T> void beforeConcurrentHandling(NativeWebRequest unused, DeferredResult<T> result) {
                    async.getAsyncWebRequest().setTimeout(1L);
                }
            });
            return handle("slow");
        }

        /** Answers with the timeout that the container is given, where a test cannot wait for its 30 seconds. */
        @GetMapping("/container-timeout")
        TaskHandle<Long> containerTimeout(HttpServletRequest request) {
            var timeout = new CompletableFuture<Long>();
            WebAsyncUtils.getAsyncManager(request)
                    .registerDeferredResultInterceptors(new DeferredResultProcessingInterceptor() {
                        @Override
                        public <T> void preProcess(NativeWebRequest unused, DeferredResult<T> result) {
                            timeout.complete(request.getAsyncContext().getTimeout());
                        }
                    });
            return executor.submit("slow", timeout::get);
        }

        @GetMapping("/half-written")
        void halfWritten(HttpServletResponse response) throws Exception {
            response.getOutputStream().print("first");
            response.flushBuffer();
            get("quick");
        }

        @GetMapping("/join/{domain}")
        String join(@PathVariable String domain) {
            return handle(domain).completion().toCompletableFuture().join();
        }

        @GetMapping("/get/{domain}")
        String get(@PathVariable String domain) throws Exception {
            return handle(domain).completion().toCompletableFuture().get();
        }

        @GetMapping("/block/{domain}")
        String block(@PathVariable String domain) {
            return BlockingTaskMono.fromCallable(executor.domain(domain), WebApplicationContract::forever)
                    .block();
        }
    }
}
