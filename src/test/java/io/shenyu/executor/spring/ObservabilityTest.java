package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.result;
import static io.shenyu.executor.spring.Applications.with;
import static io.shenyu.executor.spring.ConfigurationAsTypedTest.assertFails;
import static io.shenyu.executor.spring.WebApplicationContract.domain;
import static io.shenyu.executor.spring.WebApplicationContract.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ThreadLocalAccessor;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.spring.actuator.Watches;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.Lifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Metrics, traces, context and the endpoint, with nothing but properties to turn them on. */
class ObservabilityTest {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final ThreadLocal<String> SECRET = new ThreadLocal<>();
    private static ConfigurableApplicationContext context;

    @BeforeAll
    static void start() {
        context = Applications.application(WebApplicationType.REACTIVE, Application.class)
                .properties(
                        "management.endpoints.web.exposure.include=blockingtasks,prometheus",
                        "management.tracing.sampling.probability=1")
                .properties(Applications.prefixed(
                        "mode=virtual",
                        "task-timeout=1m",
                        "context-keys=tenant",
                        "domains.full=",
                        "domains.orders=",
                        "domains.pinning=",
                        "domains.tenants.max-queue-wait=50s",
                        "domains.tenants.max-concurrency-per-key=20",
                        "domains.files.mode=platform",
                        "domains.files.max-retained-bytes=1KB",
                        "diagnostics.pinning-monitor=true",
                        "diagnostics.starvation-watchdog=true"))
                .run();
    }

    @AfterAll
    static void close() {
        context.close();
    }

    @Test
    void aRequestsSpanIsTheParentOfQueueWaitAndExecution() throws Exception {
        assertThat(get(context, "/traced").get().body()).isEqualTo("done");

        List<SpanData> spans = await().until(
                        ObservabilityTest::finishedSpans,
                        all -> all.stream().anyMatch(span -> span.getName().endsWith("/traced")));
        SpanData request = spans.stream()
                .filter(span -> span.getName().endsWith("/traced"))
                .findFirst()
                .orElseThrow();
        assertThat(spans)
                .filteredOn(span -> span.getParentSpanId().equals(request.getSpanId()))
                .extracting(SpanData::getName)
                .containsExactly("shenyu.blocking.queue", "shenyu.blocking.execution");
    }

    @Test
    void onlyListedKeysReachATask() throws Exception {
        Domain orders = domain(context, "orders");
        Callable<String> read = () -> TENANT.get() + " " + SECRET.get();
        assertThat(BlockingTaskMono.fromCallable(orders, read)
                        .contextWrite(values -> values.put("tenant", "acme").put("secret", "s3"))
                        .block())
                .isEqualTo("acme null");
        try {
            TENANT.set("initech");
            SECRET.set("s3");
            assertThat(result(orders.submit(read))).isEqualTo("initech null");
        } finally {
            TENANT.remove();
            SECRET.remove();
        }
    }

    @Test
    void theSharedRegistryGetsOnlyListedAccessorsAndOnlyWhileTheApplicationLives() {
        var shared = ContextRegistry.getInstance().getThreadLocalAccessors();
        var before = List.copyOf(shared);
        var tenant = new Accessor("tenant", new ThreadLocal<>());
        var region = new Accessor("region", new ThreadLocal<>());
        var unlisted = new Accessor("unlisted", new ThreadLocal<>());
        with("context-keys=tenant,region")
                .withBean("tenant", Accessor.class, () -> tenant)
                .withBean("region", Accessor.class, () -> region)
                .withBean("unlisted", Accessor.class, () -> unlisted)
                .run(second -> assertThat(shared).contains(tenant, region).doesNotContain(unlisted));
        assertThat(shared).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void aContextKeyThatCannotCrossFailsTheStart() {
        assertFails(with("context-keys=tenat"), "'tenat' has no ThreadLocalAccessor", "Correct the key");
        assertFails(
                with("context-keys=tenant").withClassLoader(new FilteredClassLoader("io.micrometer")),
                "context-keys is set",
                "io.micrometer:context-propagation");
    }

    @Test
    void anInvalidThresholdFailsTheStart() {
        assertFails(
                with("diagnostics.pinning-monitor=true", "diagnostics.pinning-threshold=-1ms"),
                "diagnostics.pinning-threshold",
                "zero");
    }

    @Test
    void theEndpointShowsModeLimitsCountersAndRunningTasks() throws Exception {
        var release = new Semaphore(0);
        var task = domain(context, "files").submit(() -> release.tryAcquire(1, TimeUnit.MINUTES));
        await().until(release::hasQueuedThreads);
        DocumentContext report = report();
        release.release();
        result(task);

        boolean virtual = Runtime.version().feature() >= 21;
        assertThat(report.<String>read("mode.requested")).isEqualTo("virtual");
        assertThat(report.<String>read("mode.resolved")).isEqualTo(virtual ? "virtual" : "platform");
        assertThat(report.<String>read("mode.reason")).contains(virtual ? "as requested" : "Java");
        assertThat(report.<String>read("domains.files.mode")).isEqualTo("platform");
        assertThat(report.<Integer>read("domains.files.limits.maxRetainedBytes"))
                .isEqualTo(1024);
        assertThat(report.<Integer>read("domains.files.limits.taskTimeoutMillis"))
                .isEqualTo(60_000);
        assertThat(report.<Integer>read("domains.files.counters.active")).isOne();
        assertThat(report.<String>read("summary.files")).startsWith("healthy; slots: 1 of ");
        assertThat(report.<String>read("domains.files.oldestTasks[0].name"))
                .isEqualTo(getClass().getName());
        assertThat(report.<String>read("domains.files.oldestTasks[0].thread")).startsWith("shenyu-blocking-files-");
        assertThat(report.<List<String>>read("domains.files.oldestTasks[0].stack"))
                .anyMatch(frame -> frame.contains("Semaphore.tryAcquire"));
    }

    @Test
    void theEndpointShowsTheBusiestKeysAndCallsInFlight() throws Exception {
        Domain tenants = domain(context, "tenants");
        var reply = new CompletableFuture<String>();
        for (int call = 0; call < 23; call++) {
            tenants.submitAsync(() -> reply, TaskOptions.defaults().withKey("<b>\"loud\"\n"));
        }
        await().until(() -> tenants.runningTasks().stream()
                        .filter(task -> task.stackTrace().isEmpty())
                        .count()
                == 20);
        var release = new Semaphore(0);
        var blocked = tenants.submit(
                () -> release.tryAcquire(1, TimeUnit.MINUTES),
                TaskOptions.defaults().withKey(7));
        await().until(release::hasQueuedThreads);
        DocumentContext report = JsonPath.parse(report().<Object>read("domains.tenants"));
        reply.complete("done");
        release.release();
        result(blocked);

        assertThat(report.<Integer>read("limits.maxQueueWaitMillis")).isEqualTo(50_000);
        assertThat(report.<Integer>read("limits.maxConcurrencyPerKey")).isEqualTo(20);
        assertThat(report.<Boolean>read("limits.interruptOnCancel")).isTrue();
        assertThat(report.<Boolean>read("limits.drainOnShutdown")).isTrue();
        assertThat(report.<List<String>>read("busiestKeys[*].key")).containsExactly("<b>\"loud\"?", "7");
        assertThat(report.<List<Integer>>read("busiestKeys[*].active")).containsExactly(20, 1);
        assertThat(report.<List<Integer>>read("busiestKeys[*].pending")).containsExactly(3, 0);
        assertThat(report.<List<String>>read("oldestTasks[*].thread"))
                .hasSize(11)
                .startsWith("(no thread)")
                .last()
                .asString()
                .startsWith("shenyu-blocking-tenants-");
    }

    @Test
    void theEndpointAndTheWatchesAreOffUnlessAskedFor() {
        with("plugins=dubbo").run(plain -> {
            assertThat(plain).doesNotHaveBean("blockingTasksEndpoint");
            assertThat(plain.getBean(Watches.class).pinningMonitor()).isEmpty();
            assertThat(plain.getBean(Watches.class).starvationWatchdog()).isEmpty();
        });
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aRealPinReachesTheEndpointAndMicrometer() throws Exception {
        result(domain(context, "pinning").submit(SlowInitialiser::new));

        var pins = context.getBean(MeterRegistry.class)
                .get("shenyu.blocking.pinned")
                .tag("domain", "pinning")
                .timer();
        await().until(() -> pins.totalTime(TimeUnit.MILLISECONDS) >= 40);
        assertThat(report().<List<String>>read("worstPins[?(@.domain == 'pinning')].stack[*]"))
                .anyMatch(frame -> frame.contains("SlowInitialiser.<clinit>"));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void everySeriesInTheAlertRulesIsInARealScrape() throws Exception {
        List<String> scrape =
                get(context, "/actuator/prometheus").get().body().lines().toList();
        var selectors = Pattern.compile("(shenyu_\\w+)(?:\\{(\\w+)=~?\"([^\"]+)\"})?")
                .matcher(Files.readString(Path.of("docs/prometheus/alerts.yml")))
                .results()
                .toList();

        assertThat(selectors).isNotEmpty();
        for (var selector : selectors) {
            var series = scrape.stream()
                    .filter(line -> line.matches(selector.group(1) + "[{ ].*"))
                    .toList();
            assertThat(series).as(selector.group()).isNotEmpty();
            if (selector.group(2) != null) {
                for (String value : selector.group(3).split("\\|", -1)) {
                    assertThat(series).anyMatch(line -> line.contains(selector.group(2) + "=\"" + value + "\""));
                }
            }
        }
    }

    @Test
    void metersStayLiveAcrossARestart() throws Exception {
        MeterRegistry registry = context.getBean(MeterRegistry.class);
        var executor = context.getBean(BlockingTaskExecutor.class);
        var lifecycle = context.getBean("blockingTaskLifecycle", Lifecycle.class);
        result(executor.submit("full", () -> 1));
        lifecycle.stop();
        lifecycle.start();
        executor.submit("full", () -> 2).termination().toCompletableFuture().get();

        assertThat(registry.get("shenyu.blocking.submitted")
                        .tag("domain", "full")
                        .functionCounter()
                        .count())
                .isEqualTo(2);
        assertThat(registry.get("shenyu.blocking.queue.wait")
                        .tag("domain", "full")
                        .timer()
                        .count())
                .isEqualTo(2);
        assertThat(registry.get("shenyu.blocking.drain").timer().count()).isOne();
    }

    private static DocumentContext report() throws Exception {
        return JsonPath.parse(get(context, "/actuator/blockingtasks").get().body());
    }

    private static List<SpanData> finishedSpans() {
        context.getBean(SdkTracerProvider.class).forceFlush().join(10, TimeUnit.SECONDS);
        return context.getBean(InMemorySpanExporter.class).getFinishedSpanItems();
    }

    /** Blocking in a class initialiser pins on every JDK. */
    static final class SlowInitialiser {
        static {
            try {
                Thread.sleep(50);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    record Accessor(Object key, ThreadLocal<String> local) implements ThreadLocalAccessor<String> {
        @Override
        public String getValue() {
            return local.get();
        }

        @Override
        public void setValue(String value) {
            local.set(value);
        }

        @Override
        public void setValue() {
            local.remove();
        }
    }

    @RestController
    @Import(WebFluxTest.Stack.class)
    static class Application {
        private final BlockingTaskExecutor executor;

        Application(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        @Bean
        static InMemorySpanExporter spans() {
            return InMemorySpanExporter.create();
        }

        @Bean
        static Accessor tenant() {
            return new Accessor("tenant", TENANT);
        }

        @Bean
        static Accessor secret() {
            return new Accessor("secret", SECRET);
        }

        @GetMapping("/traced")
        Mono<String> traced() {
            return BlockingTaskMono.fromCallable(executor.domain("orders"), () -> "done");
        }
    }
}
