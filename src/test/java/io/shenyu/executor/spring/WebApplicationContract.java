package io.shenyu.executor.spring;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.reactor.BlockingTaskMono;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.annotation.Order;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.security.access.expression.ExpressionUtils;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** What a client of a real server sees, the same on both web stacks. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WebApplicationContract {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    ConfigurableApplicationContext context;

    /** Returns the stack's auto-configurations, with a filter that fails /filtered by a task of the domain full. */
    abstract Class<?> stack();

    abstract WebApplicationType type();

    @BeforeAll
    void startShared() {
        context = start("shutdown-grace-period=0s");
        domain(context, "full").submit(WebApplicationContract::forever);
    }

    @AfterAll
    void closeShared() {
        context.close();
    }

    @ParameterizedTest
    @CsvSource({
        "/rejected, 503, The service is overloaded",
        "/late, 504, The backend did not answer in time",
        "/derived-stage, 504, The backend did not answer in time",
        "/subscribe-on, 503, The service is overloaded",
        "/publish-on, 503, The service is overloaded",
        "/thrown, 503, The service is overloaded",
        "/async, 503, The service is overloaded",
        "/filtered, 503, The service is overloaded",
        "/retried, 504, The backend did not answer in time",
        "/zipped, 504, The backend did not answer in time",
        "/first-with-value, 504, The backend did not answer in time",
        "/all-rejected, 503, The service is overloaded",
        "/signed-in, 504, The backend did not answer in time",
        "/expression, 503, The service is overloaded",
        "/own-status, 502, no price",
        "/zipped-with-business, 500, Multiple exceptions",
        "/business, 500, no such order",
        "/wrapped, 500, could not price"
    })
    void bootsErrorFormatCarriesTheStatus(String path, int status, String message) throws Exception {
        HttpResponse<String> response = get(context, path).get();
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(JsonPath.<Integer>read(response.body(), "$.status")).isEqualTo(status);
        assertThat(JsonPath.<String>read(response.body(), "$.path")).isEqualTo(path);
        assertThat(JsonPath.<String>read(response.body(), "$.message")).contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "/value, 200, 42",
        "/advised/rejected, 503, advice saw ResponseStatusException",
        "/advised/late, 504, advice saw ResponseStatusException",
        "/advised/business, 418, advice saw IllegalStateException",
        "/advised/undeclared, 418, advice saw IOException",
        "/explaining/late, 504, null",
        "/explaining/rejected, 503, null",
        "/particular/late, 408, own handler saw quick",
        "/particular/derived-stage, 408, own handler saw quick",
        "/particular/rejected, 503, catch-all"
    })
    void theApplicationsHandlersWriteTheResponse(String path, int status, String body) throws Exception {
        assertThat(get(context, path).get())
                .extracting(HttpResponse::statusCode, HttpResponse::body)
                .containsExactly(status, body);
    }

    @Test
    void aCommittedResponseIsEndedWithoutASecondBody() throws Exception {
        try (Socket socket = request("/advised/stream")) {
            String received = new String(socket.getInputStream().readAllBytes(), US_ASCII);
            assertThat(received).startsWith("HTTP/1.1 200").contains("first").doesNotContain("advice", "504", "status");
        }
    }

    @Test
    void aStreamThatFailsDoesNotLookComplete() {
        assertThatThrownBy(() -> get(context, "/advised/stream").get()).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aClientThatLeavesAStreamCancelsItsTask() throws Exception {
        assertLeavingCancels("/heartbeats");
    }

    @Test
    void aGracefulShutdownServesTheRequestThenDrainsThenStopsWhatTasksUse() throws Exception {
        try (var application = start()) {
            var release = new CountDownLatch(1);
            Domain single = domain(application, "single");
            single.submit(() -> release.await(1, TimeUnit.MINUTES));
            var response = get(application, "/two-tasks");
            await().until(() -> single.stats().pending() == 1);
            Backend backend = application.getBean(Backend.class);
            Domain slow = domain(application, "slow");
            var background = new CountDownLatch(1);
            slow.submit(() -> background.await(1, TimeUnit.MINUTES) && backend.log.add("background task"));

            int port = port(application);
            var closed = CompletableFuture.runAsync(application::close, close -> new Thread(close).start());
            await().until(() -> !accepts(port));
            release.countDown();
            assertThat(response.get())
                    .extracting(HttpResponse::statusCode, HttpResponse::body)
                    .containsExactly(200, "first, second");

            await().until(() ->
                    slow.submit(() -> 0).completion().toCompletableFuture().isCompletedExceptionally());
            background.countDown();
            closed.get();
            assertThat(backend.log).containsExactly("background task", "stopped", "closed");
        }
    }

    @Test
    void shutdownIsA503ForRunningAndForNewTasks() throws Exception {
        try (var application = start("shutdown-grace-period=0s")) {
            var running = get(application, "/endless");
            await().until(() -> domain(application, "slow").stats().active() == 1);
            application.getBean(BlockingTaskExecutor.class).close();

            for (var response :
                    List.of(running.get(), get(application, "/value").get())) {
                assertThat(response.statusCode()).isEqualTo(503);
                assertThat(response.body()).contains("The service is shutting down");
            }
        }
    }

    void assertLeavingCancels(String path) throws IOException {
        Domain slow = domain(context, "slow");
        long cancelled = slow.stats().cancelled();
        try (Socket client = request(path)) {
            await().until(() -> slow.stats().active() == 1);
        }
        // MVC races Tomcat to end a broken stream, and its thread throws if it loses.
        await().dontCatchUncaughtExceptions()
                .until(() -> slow.stats().cancelled() == cancelled + 1
                        && slow.stats().active() == 0);
    }

    ConfigurableApplicationContext start(String... properties) {
        return Applications.application(
                        type(),
                        stack(),
                        Plain.class,
                        Advised.class,
                        Particular.class,
                        Explaining.class,
                        CatchAll.class,
                        Backend.class)
                .properties("server.shutdown=graceful", "server.error.include-message=always")
                .properties("spring.web.error.include-message=always", "logging.level.org.apache=off")
                .properties("logging.level.org.springframework=off", "logging.level.reactor.netty=off")
                .properties(Applications.prefixed(
                        "task-timeout=1m",
                        "domains.full.max-concurrency=1",
                        "domains.full.max-pending-tasks=0",
                        "domains.full.task-timeout=1h",
                        "domains.quick.task-timeout=20ms",
                        "domains.single.max-concurrency=1",
                        "domains.slow="))
                .properties(Applications.prefixed(properties))
                .run();
    }

    static Domain domain(ConfigurableApplicationContext application, String name) {
        return application.getBean(BlockingTaskExecutor.class).domain(name);
    }

    static CompletableFuture<HttpResponse<String>> get(ConfigurableApplicationContext application, String path) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port(application) + path))
                .timeout(Duration.ofSeconds(30));
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    Socket request(String path) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), port(context));
        socket.setSoTimeout(30_000);
        String request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        return socket;
    }

    private static boolean accepts(int port) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    private static int port(ConfigurableApplicationContext application) {
        return application.getEnvironment().getRequiredProperty("local.server.port", int.class);
    }

    static String forever() throws InterruptedException {
        new CountDownLatch(1).await();
        return "unreachable";
    }

    /** The same routes are served several times, under different exception handlers. */
    abstract static class Routes {
        private final BlockingTaskExecutor executor;

        Routes(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        @GetMapping("/value")
        Mono<String> value() {
            return BlockingTaskMono.fromCallable(executor.domain("slow"), () -> "42");
        }

        @GetMapping("/rejected")
        Mono<String> rejected() {
            return BlockingTaskMono.fromCallable(executor.domain("full"), () -> "ran");
        }

        @GetMapping("/late")
        Mono<String> late() {
            return BlockingTaskMono.fromCallable(executor.domain("quick"), WebApplicationContract::forever);
        }

        @GetMapping("/endless")
        Mono<String> endless() {
            return BlockingTaskMono.fromCallable(executor.domain("slow"), WebApplicationContract::forever);
        }

        @GetMapping("/derived-stage")
        CompletionStage<String> derivedStage() {
            TaskHandle<String> task = executor.submit("quick", WebApplicationContract::forever);
            return task.completion().thenApply(String::trim);
        }

        @GetMapping("/thrown")
        CompletionStage<String> thrown() {
            return CompletableFuture.supplyAsync(() -> "ran", full());
        }

        @GetMapping("/undeclared")
        @SuppressWarnings("unchecked") // throws a checked exception as Lombok and Kotlin do
        <E extends Exception> String undeclared() throws E {
            throw (E) new IOException("no disk");
        }

        @GetMapping("/subscribe-on")
        Mono<String> subscribeOn() {
            return Mono.fromCallable(() -> "ran").subscribeOn(Schedulers.fromExecutorService(full()));
        }

        @GetMapping("/publish-on")
        Mono<String> publishOn() {
            return Mono.just("ran").hide().publishOn(Schedulers.fromExecutorService(full()));
        }

        @GetMapping("/async")
        CompletionStage<String> async() {
            var proxy = new ProxyFactory(new Mailer());
            proxy.addAdvisor(new AsyncAnnotationAdvisor(full(), null));
            return ((Mailer) proxy.getProxy()).send();
        }

        private ExecutorService full() {
            return executor.domain("full").newExecutorService();
        }

        @GetMapping("/business")
        Mono<String> business() {
            return BlockingTaskMono.fromCallable(executor.domain("slow"), () -> {
                throw new IllegalStateException("no such order");
            });
        }

        @GetMapping("/wrapped")
        Mono<String> wrapped() {
            return late().onErrorMap(timeout -> new IllegalStateException("could not price", timeout));
        }

        /** Spring Security wraps whatever a UserDetailsService throws. */
        @GetMapping("/signed-in")
        Mono<String> signedIn() {
            var provider = new DaoAuthenticationProvider((UserDetailsService)
                    name -> User.withUsername(late().block()).build());
            return Mono.fromCallable(() -> provider.authenticate(new UsernamePasswordAuthenticationToken("ada", "")))
                    .subscribeOn(Schedulers.boundedElastic())
                    .map(Object::toString);
        }

        /** As when a bean that {@code @PreAuthorize} names is rejected. */
        @GetMapping("/expression")
        Mono<String> expression() {
            return rejected().onErrorResume(rejection -> {
                var context = new StandardEvaluationContext(CompletableFuture.failedFuture(rejection));
                var expression = new SpelExpressionParser().parseExpression("get()");
                return Mono.just("" + ExpressionUtils.evaluateAsBoolean(expression, context));
            });
        }

        @GetMapping("/own-status")
        Mono<String> ownStatus() {
            return late().onErrorMap(
                            timeout -> new ResponseStatusException(HttpStatus.BAD_GATEWAY, "no price", timeout));
        }

        @GetMapping("/retried")
        Mono<String> retried() {
            return late().retryWhen(Retry.backoff(1, Duration.ofMillis(1)));
        }

        @GetMapping("/zipped")
        Mono<String> zipped() {
            return Mono.zipDelayError(late(), value(), retried()).checkpoint().map(Object::toString);
        }

        @GetMapping("/first-with-value")
        Mono<String> firstWithValue() {
            return Mono.firstWithValue(Mono.empty(), late(), zipped());
        }

        @GetMapping("/all-rejected")
        Mono<String> allRejected() {
            return Flux.range(0, 200)
                    .flatMapDelayError(each -> rejected(), 1, 1)
                    .last();
        }

        @GetMapping("/zipped-with-business")
        Mono<String> zippedWithBusiness() {
            return Mono.zipDelayError(late(), business()).map(Object::toString);
        }

        @GetMapping("/two-tasks")
        Mono<String> twoTasks() {
            Domain single = executor.domain("single");
            return BlockingTaskMono.fromCallable(single, () -> "first")
                    .flatMap(first -> BlockingTaskMono.fromCallable(single, () -> first + ", second"));
        }

        @GetMapping(path = "/stream", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        Flux<String> stream() {
            return Flux.concat(Mono.just("first"), late());
        }

        @GetMapping(path = "/heartbeats", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
        Flux<String> heartbeats() {
            return Flux.merge(
                    endless(),
                    Flux.interval(Duration.ofMillis(20)).onBackpressureDrop().map(beat -> "beat"));
        }
    }

    static class Mailer {
        @Async
        public CompletableFuture<String> send() {
            return CompletableFuture.completedFuture("sent");
        }
    }

    @RestController
    static class Plain extends Routes {
        Plain(BlockingTaskExecutor executor) {
            super(executor);
        }
    }

    interface UnderCatchAll {}

    @RestController
    @RequestMapping("/advised")
    static class Advised extends Routes implements UnderCatchAll {
        Advised(BlockingTaskExecutor executor) {
            super(executor);
        }
    }

    @RestControllerAdvice(assignableTypes = UnderCatchAll.class)
    @Order(0)
    static class CatchAll {
        @ExceptionHandler
        ResponseEntity<String> any(Exception failure) {
            int status = failure instanceof ErrorResponse error
                    ? error.getStatusCode().value()
                    : 418;
            return ResponseEntity.status(status)
                    .body("advice saw " + failure.getClass().getSimpleName());
        }
    }

    @RestController
    @RequestMapping("/particular")
    static class Particular extends Routes {
        Particular(BlockingTaskExecutor executor) {
            super(executor);
        }

        @ExceptionHandler
        ResponseEntity<String> timeout(TaskTimeoutException timeout) {
            return ResponseEntity.status(408).body("own handler saw " + timeout.domain());
        }

        @ExceptionHandler
        ResponseEntity<String> any(Exception failure) {
            return ResponseEntity.status(((ErrorResponse) failure).getStatusCode())
                    .body("catch-all");
        }
    }

    @RestController
    @RequestMapping("/explaining")
    static class Explaining extends Routes {
        Explaining(BlockingTaskExecutor executor) {
            super(executor);
        }

        @ExceptionHandler
        ResponseEntity<String> showCause(ResponseStatusException failure) {
            return ResponseEntity.status(failure.getStatusCode()).body(String.valueOf(failure.getCause()));
        }
    }

    /** Ends the way that connection factories do, in phase 0, and the way that data sources do, when destroyed. */
    static class Backend implements SmartLifecycle, AutoCloseable {
        final List<String> log = new CopyOnWriteArrayList<>();

        @Override
        public int getPhase() {
            return 0;
        }

        @Override
        public boolean isRunning() {
            return !log.contains("stopped");
        }

        @Override
        public void start() {}

        @Override
        public void stop() {
            log.add("stopped");
        }

        @Override
        public void close() {
            log.add("closed");
        }
    }
}
