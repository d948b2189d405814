package io.shenyu.executor.spring.http;

import static io.shenyu.executor.reactor.Fixtures.PATIENCE;
import static io.shenyu.executor.reactor.Fixtures.awaitIdle;
import static io.shenyu.executor.reactor.Fixtures.awaitThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.reactor.Fixtures;
import io.shenyu.executor.spring.BlockingTaskAutoConfiguration;
import io.shenyu.executor.spring.configuration.BlockingTaskProperties.Requests;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.boot.autoconfigure.web.client.RestClientAutoConfiguration;
import org.springframework.boot.autoconfigure.web.client.RestClientBuilderConfigurer;
import org.springframework.boot.autoconfigure.web.client.RestTemplateAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.boot.web.client.ClientHttpRequestFactories;
import org.springframework.boot.web.client.ClientHttpRequestFactorySettings;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.http.StreamingHttpOutputMessage;
import org.springframework.http.client.BufferingClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.HttpComponentsClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.ReactorNettyClientRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.web.client.HttpServerErrorException;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestTemplate;

/** Clients from Boot's builders against a server that stalls. The shop example does this on Boot 4. */
@ParameterizedClass
@MethodSource("eachClientInEachMode")
class HttpCancellationTest {
    private static final TaskOptions<Object> SOON = TaskOptions.defaults().withTimeout(Duration.ofMillis(250));
    private static AnnotationConfigApplicationContext context;

    @Parameter(0)
    Client client;

    @Parameter(1)
    ExecutionMode mode;

    private BlockingTaskExecutor executor;
    private Domain domain;
    private Backend backend;
    private ClientHttpRequestFactory factory;
    private RestClient rest;

    enum Client {
        APACHE(HttpComponentsClientHttpRequestFactory::new),
        JDK(JdkClientHttpRequestFactory::new),
        REACTOR(ReactorNettyClientRequestFactory::new),
        URL_CONNECTION(SimpleClientHttpRequestFactory::new);

        @SuppressWarnings("ImmutableEnumChecker")
        final Supplier<ClientHttpRequestFactory> factory;

        Client(Supplier<ClientHttpRequestFactory> factory) {
            this.factory = factory;
        }
    }

    static Stream<Arguments> eachClientInEachMode() {
        return Stream.of(Client.values())
                .flatMap(client -> Stream.of(ExecutionMode.values())
                        .filter(mode -> mode == ExecutionMode.PLATFORM
                                || Runtime.version().feature() >= 21)
                        .map(mode -> Arguments.of(client, mode)));
    }

    @BeforeAll
    static void startBoot() {
        context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of("shenyu.execution.blocking.mode=platform").applyTo(context);
        context.register(
                BlockingTaskAutoConfiguration.class,
                RestClientAutoConfiguration.class,
                RestTemplateAutoConfiguration.class);
        context.refresh();
    }

    @AfterAll
    static void stopBoot() {
        context.close();
    }

    @BeforeEach
    void start() throws Exception {
        executor = Fixtures.oneSlot(mode).build();
        domain = executor.domain("test");
        backend = new Backend();
        factory = withReadTimeout(Duration.ofMinutes(5));
        rest = builder().build();
        // Loads the client's classes, which would otherwise eat a short deadline.
        TaskHandle<String> first = domain.submit(this::get);
        backend.next().send(Backend.OK);
        assertThat(result(first)).isEqualTo("ok");
    }

    @AfterEach
    void stop() throws Exception {
        backend.close();
        executor.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", Backend.FIRST_CHUNK})
    void theDeadlineClosesTheSocketAndFreesTheSlot(String beforeTheStall) throws Exception {
        assertStoppedAtTheDeadline(this::get, beforeTheStall);
    }

    @Test
    void soItDoesInABodyOfKnownLength() throws Exception {
        // On a platform thread, HttpURLConnection leaves this socket to a cleaner that waits for 5 s.
        assertStoppedAtTheDeadline(this::get, Backend.HALF_A_BODY);
    }

    @Test
    void soItDoesInTheBodyOfAnError() throws Exception {
        assertStoppedAtTheDeadline(this::get, Backend.FIRST_CHUNK.replace("200 OK", "500 Error"));
    }

    @Test
    void soItDoesForATemplateThatBuffersAndIntercepts() throws Exception {
        RestTemplate template = context.getBean(RestTemplateBuilder.class)
                .additionalInterceptors((request, body, next) -> next.execute(request, body))
                .build();
        template.setRequestFactory(new BufferingClientHttpRequestFactory(factory));

        assertStoppedAtTheDeadline(
                () -> template.postForObject(backend.url(), "order\n", String.class), Backend.FIRST_CHUNK);
    }

    @Test
    void soItDoesWhenAFactoryIsSetThroughMutateOrApply() throws Exception {
        rest = context.getBean(RestClient.Builder.class)
                .build()
                .mutate()
                .clone()
                .apply(builder -> builder.requestFactory(factory))
                .build();

        assertStoppedWithNoInterrupt();
    }

    @Test
    void soItDoesForABuilderThatBootOnlyCustomizes() throws Exception {
        RestClient.Builder builder = RestClient.builder().requestFactory(factory);
        rest = context.getBean(RestClientBuilderConfigurer.class)
                .configure(builder)
                .build();

        assertStoppedWithNoInterrupt();
    }

    /** From Java 26 on, the JVM warns of a write to a final field, or refuses it. */
    @Test
    void theFactorysRequestIsNotChangedAndItsHeadersAreSent() throws Exception {
        var made = new CompletableFuture<ClientHttpRequest>();
        var before = new CompletableFuture<List<Object>>();
        rest = builder()
                .requestFactory((uri, method) -> {
                    ClientHttpRequest request = factory.createRequest(uri, method);
                    request.getHeaders().add("X-Order", "7");
                    made.complete(request);
                    before.complete(finalFieldsOf(request));
                    return request;
                })
                .build();
        TaskHandle<String> task = domain.submit(this::get);

        assertThat(backend.next().send(Backend.OK).headers()).contains("x-order: 7");
        assertThat(result(task)).isEqualTo("ok");
        assertThat(finalFieldsOf(made.join())).isNotEmpty().isEqualTo(before.join());
    }

    @Test
    void aCancelNeedsNoInterruptAndNoTimeoutOfTheClient() throws Exception {
        factory = client.factory.get();
        rest = builder().build();

        assertStoppedWithNoInterrupt();
    }

    private void assertStoppedWithNoInterrupt() throws Exception {
        TaskHandle<String> task = domain.submit(() -> {
            TaskContext.current().disableInterrupt();
            return get();
        });
        Backend.Request request = backend.next();

        task.cancel();

        assertThat(request.closed().await(4, TimeUnit.SECONDS))
                .as("closed, before Reactor's own 5 s")
                .isTrue();
        awaitIdle(domain);
        assertThat(backend.requests())
                .as("the first request and this one, with no retry")
                .isEqualTo(2);
    }

    @Test
    void aCancelledTaskSendsNothing() throws Exception {
        var failure = new CompletableFuture<Throwable>();
        var hooked = new CountDownLatch(1);
        var cancelled = new CountDownLatch(1);
        TaskHandle<?> task = domain.submit(() -> {
            TaskContext.current().disableInterrupt();
            hooked.countDown();
            cancelled.await();
            return failure.complete(catchThrowable(this::get));
        });
        hooked.await();
        task.cancel();
        cancelled.countDown();

        assertThat(failure.get(20, TimeUnit.SECONDS)).isInstanceOf(ResourceAccessException.class);
        assertThat(backend.requests()).isEqualTo(1);
    }

    @Test
    void aTaskThatHasCommittedFinishesItsCallThoughItIsCancelled() throws Exception {
        var answer = new CompletableFuture<String>();
        var committed = new CountDownLatch(1);
        var cancelled = new CountDownLatch(1);
        TaskHandle<?> task = domain.submit(() -> {
            TaskContext.current().tryCommit();
            committed.countDown();
            cancelled.await();
            return answer.complete(get());
        });
        committed.await();
        task.cancel();
        cancelled.countDown();
        backend.next().send(Backend.OK);

        assertThat(answer.get(20, TimeUnit.SECONDS)).isEqualTo("ok");
    }

    @Test
    void aCancelAfterTheExchangeSparesTheNextUserOfItsConnection() throws Exception {
        var done = new CountDownLatch(1);
        TaskHandle<?> task = domain.submit(() -> {
            get();
            done.countDown();
            return new CountDownLatch(1).await(1, TimeUnit.MINUTES);
        });
        Backend.Request own = backend.next().send(Backend.OK);
        done.await();
        List<CompletableFuture<String>> bystanders = new ArrayList<>();
        List<Backend.Request> requests = new ArrayList<>();
        // Some clients hand a connection back on a thread of their own, so the first requests may open others.
        awaitThat(() -> {
            bystanders.add(CompletableFuture.supplyAsync(this::get, work -> new Thread(work).start()));
            Backend.Request next = backend.next();
            requests.add(next);
            return next.socket().equals(own.socket());
        });

        task.cancel();
        awaitIdle(domain);
        for (Backend.Request request : requests) {
            request.send(Backend.OK);
        }

        for (CompletableFuture<String> bystander : bystanders) {
            assertThat(bystander.get(20, TimeUnit.SECONDS)).isEqualTo("ok");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {Backend.OK, "no HTTP\r\n\r\n"})
    void noHookOutlivesItsExchange(String answer) throws Exception {
        var added = new AtomicInteger();
        Set<Integer> open = ConcurrentHashMap.newKeySet();
        var counting = (TaskContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {TaskContext.class},
                (self, method, arguments) -> switch (method.getName()) {
                    case "remaining" -> PATIENCE;
                    case "isCancelled" -> false;
                    default -> {
                        int hook = added.incrementAndGet();
                        open.add(hook);
                        yield (Registration) () -> open.remove(hook);
                    }
                });
        var noHeader = new DeadlineHeader(new Requests(null, List.of(), "", List.of()));
        RestClient counted = RestClient.builder()
                .requestFactory(new RequestGuard(factory, noHeader).guarding(factory, counting))
                .build();
        var call = CompletableFuture.runAsync(
                () -> counted.post()
                        .uri(backend.url())
                        .body("order\n")
                        .retrieve()
                        .body(String.class),
                work -> new Thread(work).start());
        Backend.Request request = backend.next();
        awaitThat(() -> request.body().contains("order"));
        request.send(answer).socket().close();

        assertThat(call.handle((result, failure) -> failure == null).get(20, TimeUnit.SECONDS))
                .isEqualTo(answer.equals(Backend.OK));
        assertThat(added).hasPositiveValue();
        awaitThat(open::isEmpty);
    }

    @Test
    void aBodyThatATaskReturnsCanBeReadAfterItsDeadline() throws Exception {
        assumeTrue(client != Client.REACTOR, "Spring 6.1 reads the whole body first");
        TaskHandle<InputStream> task = domain.submit(
                () -> rest.get().uri(backend.url()).exchange((request, response) -> response.getBody(), false), SOON);
        Backend.Request request = backend.next().send(Backend.FIRST_CHUNK);
        CompletableFuture.delayedExecutor(400, TimeUnit.MILLISECONDS)
                .execute(() -> assertThatNoException().isThrownBy(() -> request.send(Backend.LAST_CHUNK)));

        try (InputStream body = result(task)) {
            assertThat(body).hasContent("ok");
        }
    }

    @Test
    void anUploadStillStreams() throws Exception {
        var firstPartSeen = new CompletableFuture<Boolean>();
        TaskHandle<String> task = domain.submit(() -> rest.post()
                .uri(backend.url())
                .httpRequest(request -> ((StreamingHttpOutputMessage) request).setBody(out -> {
                    out.write(("first\n" + "x".repeat(60_000) + "\n").getBytes(UTF_8));
                    out.flush();
                    if (client != Client.REACTOR) { // which runs this on its event loop
                        firstPartSeen.join();
                    }
                    out.write("last\n".getBytes(UTF_8));
                }))
                .retrieve()
                .body(String.class));
        Backend.Request request = backend.next();
        awaitThat(() -> request.body().contains("first"));
        firstPartSeen.complete(true);
        awaitThat(() -> request.body().contains("last"));
        request.send(Backend.OK);

        assertThat(request.headers()).contains("transfer-encoding: chunked");
        assertThat(result(task)).isEqualTo("ok");
    }

    @Test
    void theClientsOwnTimeoutStillHolds() throws Exception {
        factory = withReadTimeout(Duration.ofMillis(50));
        rest = builder().build();

        TaskHandle<String> task = domain.submit(this::get);

        assertThatThrownBy(() -> result(task)).cause().isInstanceOf(RestClientException.class);
    }

    @Test
    void headersStatusesAndErrorBodiesPassThrough() throws Exception {
        TaskHandle<String> task = domain.submit(() ->
                rest.get().uri(backend.url()).header("X-Order", "7").retrieve().body(String.class));
        Backend.Request request = backend.next().send(Backend.OK.replace("200 OK", "500 Error\r\nX-Reason: 9"));

        assertThat(request.headers()).contains("x-order: 7");
        assertThatThrownBy(() -> result(task)).cause().isInstanceOfSatisfying(HttpServerErrorException.class, e -> {
            assertThat(e.getStatusCode().value()).isEqualTo(500);
            assertThat(e.getResponseHeaders().getFirst("X-Reason")).isEqualTo("9");
            assertThat(e.getResponseBodyAsString()).isEqualTo("ok");
        });
    }

    @Test
    void aTemplateKeepsTheFactoryThatItWasGiven() {
        RestTemplate template = context.getBean(RestTemplateBuilder.class)
                .requestFactory(() -> factory)
                .build();

        assertThat(template.getRequestFactory()).isSameAs(factory);
        assertThat(template.getInterceptors()).isEmpty();
    }

    @Test
    void aTemplateKeepsItsInitializersAndItsLogger() throws Exception {
        RestTemplate template = context.getBean(RestTemplateBuilder.class)
                .requestFactory(() -> factory)
                .defaultHeader("X-Order", "7")
                .build();
        TaskHandle<String> task = domain.submit(() -> template.getForObject(backend.url(), String.class));

        assertThat(backend.next().send(Backend.OK).headers()).contains("x-order: 7");
        assertThat(result(task)).isEqualTo("ok");
        assertThat(template.getClass().getName()).startsWith(RestTemplate.class.getName() + "$");
    }

    @Test
    void eachInterfacesProxyHasAHint() {
        var hints = new RuntimeHints();
        new HttpHints().registerHints(hints, getClass().getClassLoader());

        for (Object proxy : List.of(context.getBean("blockingTaskHttpCustomizer"), builder(), rest)) {
            assertThat(RuntimeHintsPredicates.proxies()
                            .forInterfaces(proxy.getClass().getInterfaces()))
                    .accepts(hints);
        }
    }

    private static List<Object> finalFieldsOf(Object request) {
        return Stream.of(request.getClass().getDeclaredFields())
                .filter(field -> Modifier.isFinal(field.getModifiers()))
                .map(field -> ReflectionTestUtils.getField(request, field.getName()))
                .toList();
    }

    private void assertStoppedAtTheDeadline(Callable<String> call, String beforeTheStall) throws Exception {
        TaskHandle<String> task = domain.submit(call, SOON);
        Backend.Request request = backend.next().send(beforeTheStall);

        assertThatThrownBy(() -> result(task)).hasCauseInstanceOf(TaskTimeoutException.class);
        assertThat(request.isClosedByTheClient())
                .as("the server saw the socket close")
                .isTrue();
        awaitIdle(domain);
        assertThat(backend.requests())
                .as("the first request and this one, with no retry")
                .isEqualTo(2);
    }

    private ClientHttpRequestFactory withReadTimeout(Duration timeout) {
        ClientHttpRequestFactory made = client.factory.get();
        if (made instanceof ReactorNettyClientRequestFactory reactor) {
            reactor.setReadTimeout(timeout);
            reactor.setExchangeTimeout(timeout);
            return reactor;
        }
        return ClientHttpRequestFactories.get(
                made.getClass(), ClientHttpRequestFactorySettings.DEFAULTS.withReadTimeout(timeout));
    }

    private RestClient.Builder builder() {
        return context.getBean(RestClient.Builder.class).requestFactory(factory);
    }

    private String get() {
        return rest.get().uri(backend.url()).retrieve().body(String.class);
    }

    private static <T> T result(TaskHandle<T> task) throws Exception {
        return task.completion().toCompletableFuture().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
