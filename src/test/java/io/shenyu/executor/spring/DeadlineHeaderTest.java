package io.shenyu.executor.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The header on its way into a WebFlux application, and out of it. */
@Timeout(60)
class DeadlineHeaderTest {
    private static final String HEADER = "x-envoy-expected-rq-timeout-ms";
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;

    private static ConfigurableApplicationContext context;
    private static ConfigurableApplicationContext without;
    private static String url;
    private static Domain domain;

    @BeforeAll
    static void startApplication() {
        context = start("requests.timeout=10m", "requests.exclude=/free/**", "requests.send-deadline-to=LocalHost");
        without = start();
        url = urlOf(context);
        domain = context.getBean(BlockingTaskExecutor.class).domain("db");
    }

    @AfterAll
    static void stop() {
        context.close();
        without.close();
    }

    @Test
    void theTimeoutAndTheHeaderShortenTheRequestsTasks() {
        assertThat(millis(url + "/left", null)).isBetween(9 * MINUTE, 10 * MINUTE);
        assertThat(millis(url + "/left", "60000")).isBetween(1L, MINUTE);
        assertThat(millis(url + "/deferred", "60000")).isBetween(1L, MINUTE);
        assertThat(millis(url + "/free/left", "60000")).isBetween(59 * MINUTE, HOUR);
        assertThat(RestClient.create()
                        .get()
                        .uri(url + "/stall")
                        .header(HEADER, "50")
                        .<Integer>exchange(
                                (request, response) -> response.getStatusCode().value()))
                .isEqualTo(504);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "-5", "1.5", "5s", "1, 2", "soon", "99999999999999999999", "3600000"})
    void aMalformedOrLongerHeaderIsIgnored(String value) {
        assertThat(millis(url + "/left", value)).isBetween(9 * MINUTE, 10 * MINUTE);
    }

    @Test
    void aStreamThatHasBegunHasNoDeadline() {
        assertThat(get(url + "/stream", "60000")).isEqualTo("data:true\n\ndata:false\n\n");
    }

    @Test
    void theHeaderCountsOnlyOnceTheTimeoutIsSet() {
        assertThat(millis(urlOf(without) + "/left", "60000")).isBetween(59 * MINUTE, HOUR);
    }

    @Test
    void onlyAListedHostIsToldAndOnlyByATask() throws Exception {
        String listed = url.replace("127.0.0.1", "localhost") + "/echo";
        RestClient plain = context.getBean(RestClient.Builder.class).build();
        RestClient intercepted = context.getBean(RestClient.Builder.class)
                .requestFactory(new BufferingClientHttpRequestFactory(new JdkClientHttpRequestFactory()))
                .requestInterceptor((request, body, next) -> next.execute(request, body))
                .build();
        var template = new RestTemplateBuilder();
        var ours = ((RestTemplateBuilder)
                        context.getAutowireCapableBeanFactory().initializeBean(template, "builder"))
                .interceptors((request, body, next) -> next.execute(request, body))
                .build();
        WebClient reactive = context.getBean(WebClient.Builder.class).build();
        List<UnaryOperator<String>> clients = List.of(
                to -> plain.get().uri(to).retrieve().body(String.class),
                to -> intercepted.get().uri(to).retrieve().body(String.class),
                to -> ours.getForObject(to, String.class),
                to -> reactive.get().uri(to).retrieve().bodyToMono(String.class).block());

        for (var client : clients) {
            assertThat(Long.valueOf(domain.call(() -> client.apply(listed)))).isBetween(59 * MINUTE, HOUR);
            assertThat(domain.call(() -> client.apply(url + "/echo"))).isEqualTo("none");
            assertThat(client.apply(listed)).isEqualTo("none");
        }
        assertThat(millis(url + "/forward?to=" + listed, "60000")).isBetween(1L, MINUTE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timeout=0s                          | must be positive
            timeout=3                           | Add the unit
            timeuot=3s                          | is unknown
            exclude=/a/**/b                     | requests.exclude is invalid
            deadline-header=x timeout           | the name of a header
            send-deadline-to=http://prices:8080 | a host alone
            send-deadline-to=*.example.com      | a host alone
            """)
    void aMistakeStopsTheStart(String property, String message) {
        servlet()
                .withPropertyValues(Applications.prefixed("requests.timeout=3s", "requests." + property))
                .run(failed -> assertThat(
                                Stream.iterate(failed.getStartupFailure(), Objects::nonNull, Throwable::getCause))
                        .anySatisfy(cause -> assertThat(cause)
                                .isInstanceOf(InvalidSettingException.class)
                                .hasMessageContaining(message)));
    }

    @Test
    void aVariableSetsTheTimeoutAndAnEmptyHeaderIsNone() {
        servlet()
                .withInitializer(Applications.variables(Map.of(
                        Applications.VARIABLE + "REQUESTS_TIMEOUT", "7s",
                        Applications.VARIABLE + "REQUESTS_DEADLINE_HEADER", "")))
                .run(started -> {
                    assertThat(started).hasBean("blockingTaskDeadlineFilter");
                    assertThat(started.getBean(BlockingTaskExecutor.class)
                                    .domain("requests")
                                    .taskTimeout())
                            .hasSeconds(7);
                });
        servlet()
                .withPropertyValues(Applications.prefixed("requests.exclude=/a"))
                .run(started -> assertThat(started).doesNotHaveBean("blockingTaskDeadlineFilter"));
    }

    private static WebApplicationContextRunner servlet() {
        return new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(BlockingTaskAutoConfiguration.class));
    }

    private static ConfigurableApplicationContext start(String... properties) {
        return Applications.application(WebApplicationType.REACTIVE, Routes.class)
                .properties(Applications.prefixed("domains.db.task-timeout=1h"))
                .properties(Applications.prefixed(properties))
                .run();
    }

    private static String urlOf(ConfigurableApplicationContext application) {
        return "http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port");
    }

    private static long millis(String url, String header) {
        return Long.parseLong(get(url, header));
    }

    private static String get(String url, String header) {
        var request = RestClient.create().get().uri(url);
        return (header == null ? request : request.header(HEADER, header))
                .retrieve()
                .body(String.class);
    }

    @EnableAutoConfiguration
    @RestController
    static class Routes {
        private static final Callable<Long> LEFT =
                () -> TaskContext.current().remaining().toMillis();

        private final Domain db;
        private final WebClient client;

        Routes(BlockingTaskExecutor executor, WebClient.Builder clients) {
            this.db = executor.domain("db");
            this.client = clients.build();
        }

        @Bean
        static NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }

        /** Boot has none for a reactive application. */
        @Bean
        @Scope("prototype")
        static RestClient.Builder restClients() {
            return RestClient.builder().requestFactory(new JdkClientHttpRequestFactory());
        }

        @GetMapping({"/left", "/free/left"})
        Mono<Long> left() {
            return BlockingTaskMono.fromCallable(db, LEFT);
        }

        @GetMapping("/deferred")
        Mono<Long> deferred() {
            return BlockingTaskMono.defer(db, () -> Mono.just(LEFT.call()));
        }

        @GetMapping("/stall")
        Mono<String> stall() {
            return BlockingTaskMono.fromCallable(db, () -> {
                new CountDownLatch(1).await();
                return "never";
            });
        }

        @GetMapping(path = "/stream", produces = "text/event-stream")
        Flux<Boolean> stream(ServerHttpResponse response) {
            Mono<?> begun = Flux.interval(Duration.ofMillis(1))
                    .filter(tick -> response.isCommitted())
                    .next();
            return Flux.concat(left(), begun.then(left())).map(millis -> millis <= MINUTE);
        }

        @GetMapping("/echo")
        String echo(@RequestHeader HttpHeaders headers) {
            return headers.containsKey(HEADER) ? String.join(",", headers.get(HEADER)) : "none";
        }

        @GetMapping("/forward")
        Mono<String> forward(@RequestParam("to") String to) {
            return client.get().uri(to).retrieve().bodyToMono(String.class);
        }
    }
}
