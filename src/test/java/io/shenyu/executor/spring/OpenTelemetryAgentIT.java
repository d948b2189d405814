package io.shenyu.executor.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.reactor.BlockingTaskMono;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Runs the real agent, which exports nothing. It shows a task's trace by adding it to the task's log entries. */
class OpenTelemetryAgentIT {
    private static final int REQUESTS = 20;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void underBootEachTaskHasItsOwnRequestsTrace(boolean allExecutors) throws Exception {
        try (var child = ChildJvm.start(
                Server.class,
                folder,
                jar -> !jar.matches(".*(opentelemetry|micrometer-(core|tracing|registry)|tomcat|actuator).*"),
                agent(allExecutors))) {
            String server = "http://127.0.0.1:" + child.awaitLine("port ");
            var client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            List<String> expected = new ArrayList<>();
            for (String domain : List.of("platform", "virtual")) {
                List<CompletableFuture<HttpResponse<String>>> responses = new ArrayList<>();
                for (int i = 0; i < REQUESTS; i++) {
                    String trace = "%032x".formatted(expected.size() + 1);
                    expected.add(trace + " direct " + trace);
                    expected.add(trace + " mono " + trace);
                    var request = HttpRequest.newBuilder(URI.create(server + "/" + domain + "/" + trace))
                            .header("traceparent", "00-" + trace + "-00000000000000aa-01")
                            .timeout(Duration.ofMinutes(1));
                    responses.add(client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
                }
                assertThat(responses).allMatch(response -> response.join().statusCode() == 200);
            }
            assertThat(child.lines("logged ")).containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void withoutBootOneLineKeepsTheTrace() throws Exception {
        try (var child = ChildJvm.start(Plain.class, folder, jar -> true, agent(true))) {
            assertThat(child.awaitLine("kept ")).isEqualTo(String.valueOf(REQUESTS));
        }
    }

    private static List<String> agent(boolean allExecutors) {
        return List.of(
                "-javaagent:" + System.getProperty("otel.agent"),
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                // Of the resource providers, some would ask a cloud's metadata service.
                "-Dotel.java.enabled.resource.providers=none",
                "-Dotel.instrumentation.executors.include-all=" + allExecutors);
    }

    /** An application with no OpenTelemetry library. It holds its tasks until all requests are in, so most queue. */
    @EnableAutoConfiguration
    @RestController
    static class Server {
        private final Phaser arrivals = new Phaser(REQUESTS);
        private final BlockingTaskExecutor executor;

        Server(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        public static void main(String[] args) {
            var context = Applications.application(WebApplicationType.REACTIVE, Server.class)
                    .properties(Applications.prefixed(
                            "max-concurrency=4",
                            "task-timeout=1m",
                            "domains.platform=",
                            "domains.virtual.mode=virtual"))
                    .properties("logging.config=classpath:traced-logback.xml")
                    .run();
            System.out.println("port " + context.getEnvironment().getProperty("local.server.port"));
        }

        @GetMapping("/{name}/{trace}")
        Mono<String> twoTasks(@PathVariable String name, @PathVariable String trace) {
            Domain domain = executor.domain(name);
            int round = arrivals.arrive();
            var direct = domain.submit(() -> {
                arrivals.awaitAdvance(round);
                return log("direct " + trace);
            });
            return Mono.fromCompletionStage(direct.completion())
                    .flatMap(first -> BlockingTaskMono.fromCallable(domain, () -> log("mono " + trace)));
        }

        private static String log(String message) {
            LoggerFactory.getLogger("task").warn(message);
            return message;
        }
    }

    static final class Plain {
        public static void main(String[] args) throws Exception {
            var builder = BlockingTaskExecutor.builder()
                    .domain("orders", domain -> domain.maxConcurrency(4).taskTimeout(Duration.ofMinutes(1)));
            builder.addPropagator(task -> Context.current().wrap(task));
            try (var executor = builder.build()) {
                var allSubmitted = new CountDownLatch(1);
                List<TaskHandle<Boolean>> tasks = new ArrayList<>();
                for (int i = 0; i < REQUESTS; i++) {
                    Span request = GlobalOpenTelemetry.getTracer("test")
                            .spanBuilder("request")
                            .startSpan();
                    try (Scope scope = request.makeCurrent()) {
                        tasks.add(executor.submit("orders", () -> {
                            allSubmitted.await();
                            return request.getSpanContext().isValid()
                                    && Span.current().getSpanContext().equals(request.getSpanContext());
                        }));
                    }
                }
                allSubmitted.countDown();
                System.out.println("kept "
                        + Applications.result(TaskHandle.all(tasks)).stream()
                                .filter(kept -> kept)
                                .count());
            }
        }
    }
}
