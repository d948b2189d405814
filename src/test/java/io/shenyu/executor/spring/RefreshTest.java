package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.prefixed;
import static io.shenyu.executor.spring.Applications.result;
import static io.shenyu.executor.spring.Applications.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.VirtualThreadSource;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.micrometer.BlockingTaskMetrics;
import io.shenyu.executor.spring.configuration.PluginDefaults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import net.bytebuddy.ByteBuddy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.context.properties.ConfigurationPropertiesReportEndpoint;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.ConfigurationPropertiesAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.core.env.MapPropertySource;

/** Uses a stand-in for Spring Cloud's event. The application in matrix/boot is refreshed by the real thing. */
class RefreshTest {
    private static final Class<? extends ApplicationEvent> REFRESH = new ByteBuddy()
            .subclass(ApplicationEvent.class)
            .name("org.springframework.cloud.context.environment.EnvironmentChangeEvent")
            .make()
            .load(RefreshTest.class.getClassLoader())
            .getLoaded();

    private final Map<String, Object> file = new HashMap<>();

    @Test
    void newLimitsStartAQueuedTaskAndShowInTheMeters() {
        startedWith("domains.orders.max-concurrency=1 task-timeout=1m").run(context -> {
            var registry = new SimpleMeterRegistry();
            context.getBean(BlockingTaskMetrics.class).bindTo(registry);
            Domain orders = domain(context, "orders");
            var both = new CountDownLatch(2);
            var tasks = List.of(orders.submit(() -> meet(both)), orders.submit(() -> meet(both)));

            refresh(context, "domains.orders.max-concurrency=2 task-timeout=2m");

            assertThat(List.of(result(tasks.get(0)), result(tasks.get(1)))).containsOnly("met");
            assertThat(orders.taskTimeout()).isEqualTo(Duration.ofMinutes(2));
            assertThat(registry.get("shenyu.blocking.active.limit").gauge().value())
                    .isEqualTo(2);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "max-concurrency=3", "max-pending-tasks=3", "max-retained-bytes=3MB", "max-concurrency-per-key=3",
        "task-timeout=9s", "max-queue-wait=1s", "interrupt-on-cancel=false", "drain-on-shutdown=false"
    })
    void aKeyIsAppliedAndGoesBackToItsDefaultWhenRemoved(String key) {
        startedWith("domains.orders=").run(context -> {
            Engine engine = (Engine) context.getBean(BlockingTaskExecutor.class);
            var defaults = engine.settingsOf("orders");
            for (String level : List.of("", "domains.orders.")) {
                refresh(context, level + key);
                assertThat(engine.settingsOf("orders")).isNotEqualTo(defaults);
                refresh(context, "mode=platform");
                assertThat(engine.settingsOf("orders")).isEqualTo(defaults);
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            domains.reports.max-concurrency=0    | at least 1
            domains.reports.task-timeout=soon    | 'soon'
            domains.reports.max-concurency=1     | this level are mode, max-concurrency
            domains.reports.mode=virtual         | domains.reports.mode has changed
            mode=virtual                         | blocking.mode has changed
            plugins=reports                      | blocking.plugins has changed
            shutdown-grace-period=1s             | blocking.shutdown-grace-period has changed
            domains.billing.max-concurrency=1    | domains.billing is not among
            """)
    void oneBadChangeIsLoggedAndKeepsEveryOldSetting(String bad, String message) {
        startedWith("domains.orders.max-concurrency=1 domains.reports=").run(context -> {
            List<String> log = new ArrayList<>();
            Log.divertTo((level, text, cause) -> log.add(text)); // until the context closes
            refresh(context, "domains.orders.max-concurrency=2 " + bad);
            assertThat(log).singleElement().asString().contains("keeps all its old settings", message);
            assertThat(domain(context, "orders").maxConcurrency()).isOne();

            refresh(context, "domains.orders.max-concurrency=2");
            assertThat(domain(context, "orders").maxConcurrency()).isEqualTo(2);
        });
    }

    @Test
    void customizersAndAPluginsDefaultsStillHold() {
        startedWith("plugins=dubbo domains.orders=")
                .withBean(PluginDefaults.class, () -> (name, slots, domain) -> domain.maxConcurrency(1024))
                .withBean(BlockingDomainCustomizer.class, () -> (name, domain) -> domain.maxPendingTasks(5))
                .withBean(BlockingTaskExecutorCustomizer.class, () -> builder -> builder.domain("own", domain -> {}))
                .run(context -> {
                    refresh(context, "plugins=dubbo max-pending-tasks=9 task-timeout=9s");

                    assertThat(domain(context, "dubbo"))
                            .extracting(Domain::maxConcurrency, Domain::maxPendingTasks, Domain::taskTimeout)
                            .containsExactly(1024, 5, Duration.ofSeconds(9));
                    assertThat(domain(context, "own").taskTimeout()).isEqualTo(Duration.ofSeconds(3));
                });
    }

    @Test
    void aDomainKeepsItsSourceOfThreads() {
        startedWith("domains.orders=")
                .withBean(
                        BlockingDomainCustomizer.class,
                        () -> (name, domain) -> domain.virtualThreads(new OrdinaryThreads()))
                .run(context -> {
                    refresh(context, "domains.orders.max-concurrency=2");
                    assertThat(domain(context, "orders").maxConcurrency()).isEqualTo(2);
                });
    }

    @Test
    void aDomainWhoseKeysAreUnchangedKeepsWhatCodeHasSet() {
        startedWith("domains.orders= domains.reports=").run(context -> {
            domain(context, "orders").resize(7, 7);

            refresh(context, "domains.orders= domains.reports.max-concurrency=2");

            assertThat(domain(context, "orders").maxConcurrency()).isEqualTo(7);
            assertThat(domain(context, "reports").maxConcurrency()).isEqualTo(2);
        });
    }

    @Test
    void configpropsShowsTheKeysInForce() {
        startedWith("max-retained-bytes=2KB domains.orders.max-concurrency=1")
                .withConfiguration(AutoConfigurations.of(ConfigurationPropertiesAutoConfiguration.class))
                .run(context -> {
                    assertThat(configprops(context))
                            .contains(
                                    "orders={maxConcurrency=1}", "maxRetainedBytes=2048B", "shutdownGracePeriod=PT30S");
                    refresh(context, "domains.orders.max-concurrency=2");
                    refresh(context, "domains.orders.max-concurrency=0");
                    assertThat(configprops(context)).contains("orders={maxConcurrency=2}");
                });
    }

    private static String configprops(ApplicationContext context) {
        var endpoint = new ConfigurationPropertiesReportEndpoint(List.of(), Show.ALWAYS);
        endpoint.setApplicationContext(context);
        return endpoint.configurationPropertiesWithPrefix("shenyu.execution.blocking").getContexts().values().stream()
                .flatMap(each -> each.getBeans().values().stream())
                .map(bean -> bean.getProperties())
                .toList()
                .toString();
    }

    private ApplicationContextRunner startedWith(String properties) {
        write(properties);
        return with().withInitializer(context ->
                context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("file", file)));
    }

    private void refresh(ApplicationContext context, String properties) throws ReflectiveOperationException {
        write(properties);
        context.publishEvent(REFRESH.getConstructor(Object.class).newInstance(context));
    }

    private void write(String properties) {
        file.clear();
        for (String property : prefixed(properties.split(" ", -1))) {
            String[] keyAndValue = property.split("=", -1);
            file.put(keyAndValue[0], keyAndValue[1]);
        }
    }

    private static Domain domain(ApplicationContext context, String name) {
        return context.getBean(BlockingTaskExecutor.class).domain(name);
    }

    private static String meet(CountDownLatch both) throws InterruptedException {
        both.countDown();
        both.await();
        return "met";
    }

    private static final class OrdinaryThreads implements VirtualThreadSource {
        @Override
        public Optional<ThreadFactory> forCurrentThread() {
            return Optional.empty();
        }
    }
}
