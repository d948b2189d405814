package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.result;
import static io.shenyu.executor.spring.Applications.with;
import static io.shenyu.executor.spring.Applications.yaml;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.spring.configuration.Settings;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.core.io.UrlResource;

class AutoConfigurationTest {

    @Test
    void isInactiveUntilConfigured() {
        with().withPropertyValues("shenyu.scheduler.enabled=true", "shenyu.execution.other=1")
                .run(context -> assertThat(context.getBeanDefinitionNames())
                        .noneMatch(name -> name.contains("shenyu") || name.startsWith("blocking")));
    }

    @Test
    void theDocumentedBlockBindsAndStatesTheDefaults() {
        String block = """
                shenyu:
                  execution:
                    blocking:
                      mode: platform              # or virtual
                      fallback: platform          # or fail
                      plugins: []                 # plugins that are moved onto the executor
                      max-concurrency: 64
                      max-pending-tasks: 128
                      task-timeout: 3s
                      shutdown-grace-period: 30s
                """;
        with("domains.orders=")
                .withInitializer(yaml(block))
                .run(written -> with("domains.orders=").run(defaults -> {
                    assertThat(defaults.getBean(Settings.class).properties())
                            .isEqualTo(written.getBean(Settings.class).properties());
                    var expected = written.getBean(BlockingTaskExecutor.class);
                    var actual = defaults.getBean(BlockingTaskExecutor.class);
                    assertThat(actual.resolution().requested())
                            .isEqualTo(expected.resolution().requested());
                    assertThat(limits(actual.domain("orders"))).isEqualTo(limits(expected.domain("orders")));
                }));
    }

    @Test
    void topLevelLimitsAreEachDomainsDefaults() {
        String text = """
                shenyu.execution.blocking:
                  mode: virtual
                  max-concurrency: 7
                  max-pending-tasks: 9
                  task-timeout: 5s
                  domains:
                    bare:
                    braces: {}
                    files:
                      mode: platform
                      max-concurrency: 2
                      max-pending-tasks: 0
                      max-retained-bytes: 2MB
                      task-timeout: 1m
                      shed-late-tasks: true
                """;
        with().withInitializer(yaml(text)).run(context -> {
            var executor = context.getBean(BlockingTaskExecutor.class);
            assertThat(executor.resolution().requested()).isEqualTo(ExecutionMode.VIRTUAL);
            assertThat(executor.domains()).extracting(Domain::name).containsExactly("bare", "braces", "files");
            assertThat(limits(executor.domain("bare")))
                    .containsExactly(7, 9, Long.MAX_VALUE, Duration.ofSeconds(5))
                    .isEqualTo(limits(executor.domain("braces")));
            assertThat(limits(executor.domain("files"))).containsExactly(2, 0, 2L << 20, Duration.ofMinutes(1));
            assertThat(executor.domain("files").mode()).isEqualTo(ExecutionMode.PLATFORM);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "dubbo, plugins=dubbo, false",
        "dubbo, domains.dubbo.max-concurrency=1, false",
        "dubbo, domains.dubbo.interrupt-on-cancel=true, true",
        "dubbo, interrupt-on-cancel=true, false",
        "orders, interrupt-on-cancel=false, false",
        "orders, domains.orders.max-concurrency=1, true",
        "orders, domains.orders.interrupt-on-cancel=false, false"
    })
    void onlyDubboIsSparedTheInterruptByDefault(String domain, String property, boolean interrupted) {
        with(property, "domains." + domain + "=").run(context -> {
            var started = new CountDownLatch(1);
            var sawInterrupt = new CompletableFuture<Boolean>();
            var task = context.getBean(BlockingTaskExecutor.class).submit(domain, () -> {
                var cancelled = new CountDownLatch(1);
                TaskContext.current().onCancel(cancelled::countDown);
                started.countDown();
                try {
                    cancelled.await();
                    Thread.sleep(interrupted ? 20_000 : 200); // an interrupt follows the hook
                    return sawInterrupt.complete(false);
                } catch (InterruptedException e) {
                    return sawInterrupt.complete(true);
                }
            });
            started.await();
            task.cancel();
            assertThat(sawInterrupt.get(30, TimeUnit.SECONDS)).isEqualTo(interrupted);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "plugins=dubbo, 67108864",
        "max-retained-bytes=1MB, 1048576",
        "domains.dubbo.max-concurrency=1, 67108864",
        "domains.dubbo.max-retained-bytes=1GB, 1073741824"
    })
    void dubboHasAFiniteByteBudgetByDefault(String property, long bytes) {
        with(property, "plugins=dubbo")
                .run(context -> assertThat(context.getBean(BlockingTaskExecutor.class)
                                .domain("dubbo")
                                .maxRetainedBytes())
                        .isEqualTo(bytes));
    }

    @Test
    void aDomainCustomizerRunsAfterTheProperties() {
        with("domains.orders.max-concurrency=3", "domains.billing.max-concurrency=3")
                .withBean(BlockingDomainCustomizer.class, () -> (name, domain) -> {
                    if (name.equals("orders")) {
                        domain.maxConcurrency(5);
                    }
                })
                .run(context -> {
                    var executor = context.getBean(BlockingTaskExecutor.class);
                    assertThat(executor.domain("orders").maxConcurrency()).isEqualTo(5);
                    assertThat(executor.domain("billing").maxConcurrency()).isEqualTo(3);
                });
    }

    @Test
    void aPluginTakesItsDomainOnlyIfListed() {
        with("plugins=Dubbo,orders", "domains.orders=", "domains.billing=").run(context -> {
            var plugins = context.getBean(BlockingPlugins.class);
            assertThat(plugins.route("dubbo", Domain::name, () -> "original")).isEqualTo("dubbo");
            assertThat(plugins.route("Orders", Domain::name, () -> "original")).isEqualTo("orders");
            assertThat(plugins.route("billing", Domain::name, () -> "original")).isEqualTo("original");
        });
        assertThat(BlockingPlugins.none().domain("dubbo")).isEmpty();
    }

    @Test
    void aCustomizerOverridesPropertiesAndMayRegisterAListedDomain() {
        with("mode=virtual", "plugins=extra")
                .withBean(
                        BlockingTaskExecutorCustomizer.class,
                        () -> builder -> builder.mode(ExecutionMode.PLATFORM)
                                .domain("extra", domain -> domain.maxConcurrency(3)))
                .run(context -> {
                    assertThat(context.getBean(BlockingTaskExecutor.class)
                                    .resolution()
                                    .requested())
                            .isEqualTo(ExecutionMode.PLATFORM);
                    assertThat(context.getBean(BlockingPlugins.class)
                                    .domain("extra")
                                    .map(Domain::maxConcurrency))
                            .contains(3);
                });
    }

    @Test
    void propagatorAndListenerBeansAreAdded() {
        var tenant = new ThreadLocal<String>();
        with("domains.orders=")
                .withBean(ContextPropagator.class, () -> ContextPropagator.of(tenant))
                .withBean(ListenerThatNeedsTheExecutor.class)
                .run(context -> {
                    var listener = context.getBean(ListenerThatNeedsTheExecutor.class);
                    tenant.set("acme");
                    assertThat(result(listener.orders.submit(tenant::get))).isEqualTo("acme");
                    assertThat(listener.outcomes).containsExactly(TaskEvent.Outcome.SUCCEEDED);
                });
    }

    @Test
    void theApplicationsOwnExecutorWins() {
        var own = BlockingTaskExecutor.builder().domain("own", domain -> {}).build();
        with("plugins=own").withBean(BlockingTaskExecutor.class, () -> own).run(context -> {
            assertThat(context).getBean(BlockingTaskExecutor.class).isSameAs(own);
            assertThat(context.getBean(BlockingPlugins.class).domain("own")).containsSame(own.domain("own"));
        });
    }

    @Test
    void asyncKeepsItsApplicationTaskExecutor() {
        with("plugins=dubbo")
                .withConfiguration(AutoConfigurations.of(TaskExecutionAutoConfiguration.class))
                .run(context ->
                        assertThat(context).hasBean("blockingTaskExecutor").hasBean("applicationTaskExecutor"));
    }

    @Test
    void theIdeMetadataDescribesEveryKey() throws Exception {
        URL ours =
                Collections.list(
                                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))
                        .stream()
                        .filter(url -> !url.getPath().matches(".*/(org|test-classes)/.*"))
                        .findFirst()
                        .orElseThrow();
        List<Map<String, Object>> described = JsonPath.read(
                new UrlResource(ours).getContentAsString(UTF_8),
                "$.properties[?(@.name =~ /shenyu.*/ && @.description)]");
        Stream<String> documented = Pattern.compile("(?m)^\\| `([a-z.-]+)` \\|")
                .matcher(Files.readString(Path.of("docs/spring-boot.md")).split("## Properties|## Plugins", -1)[1])
                .results()
                .map(row -> row.group(1));
        assertThat(described).extracting(property -> property.get("name")).containsExactlyInAnyOrder((Object[])
                Applications.prefixed(
                        Stream.concat(documented, Stream.of("domains")).toArray(String[]::new)));
    }

    private static List<Object> limits(Domain domain) {
        return List.of(
                domain.maxConcurrency(), domain.maxPendingTasks(), domain.maxRetainedBytes(), domain.taskTimeout());
    }

    static final class ListenerThatNeedsTheExecutor implements TaskListener {
        final List<TaskEvent.Outcome> outcomes = new CopyOnWriteArrayList<>();
        final Domain orders;

        ListenerThatNeedsTheExecutor(BlockingTaskExecutor executor) {
            orders = executor.domain("orders");
        }

        @Override
        public void onCompletion(TaskEvent event) {
            outcomes.add(event.outcome());
        }
    }
}
