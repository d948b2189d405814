package io.shenyu.executor.carrier.spring;

import static io.shenyu.executor.carrier.Loops.CARRIER;
import static io.shenyu.executor.carrier.Loops.JDK_CARRIER;
import static io.shenyu.executor.carrier.Loops.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.carrier.EventLoopCarrier;
import io.shenyu.executor.carrier.Loops;
import io.shenyu.executor.carrier.Pin;
import io.shenyu.executor.reactor.BlockingTaskMono;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

class BootTest {
    private static final String ORDERS = "--shenyu.execution.carrier.domains=orders";

    @ParameterizedTest
    @ValueSource(strings = {ORDERS, "--shenyu.execution.carrier.domains[0]= Or_ders"})
    void onePropertyPutsOneDomainOnTheServersLoops(String property) throws Exception {
        EventLoopCarrier carrier;
        try (var context = application().run(property)) {
            carrier = context.getBean(EventLoopCarrier.class);

            assertThat(get(context, "/where/orders").body()).startsWith(CARRIER);
            assertThat(get(context, "/where/users").body()).startsWith(JDK_CARRIER);
        }
        assertThat(carrier.group().isTerminated()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--unrelated=true", "--shenyu.execution.carrier="})
    void itIsOffByDefault(String property) throws Exception {
        try (var context = application().run(property)) {
            assertThat(context.getBeansOfType(EventLoopCarrier.class)).isEmpty();
            assertThat(get(context, "/where/orders").body()).startsWith(JDK_CARRIER);
        }
    }

    @Test
    void anEmptyVariableTurnsItOff() {
        var environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource(
                        "test-systemEnvironment", Map.of("SHENYU_EXECUTION_CARRIER_DOMAINS", "")));

        try (var context = application()
                .environment(environment)
                .properties(ORDERS.substring(2))
                .run()) {
            assertThat(context.getBeansOfType(EventLoopCarrier.class)).isEmpty();
        }
    }

    @Test
    void anUnknownDomainStopsTheStart() {
        assertThatThrownBy(() -> application().run(ORDERS + ",oders", "--logging.level.root=off"))
                .hasMessageContainingAll("shenyu.execution.carrier.domains", "'oders'", "[orders, users]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shenyu.execution.carrier.domain",
                "shenyu.execution.carrier.domains.orders",
                "shenyu.carrier.domains",
                "SHENYU_EXECUTION_CARRIER_DOMAIN"
            })
    void anUnknownKeyStopsTheStart(String key) {
        assertThatThrownBy(() -> application().run("--" + key + "=orders", "--logging.level.root=off"))
                .rootCause()
                .hasMessageContainingAll("'" + key + "'", "is unknown");
    }

    @Test
    void aStrongerSourceReplacesAList() throws Exception {
        try (var context = application()
                .properties(
                        "shenyu.execution.carrier.domains[0]=users",
                        "shenyu.execution.blocking.domains.orders.mode=platform")
                .run(ORDERS)) {
            assertThat(get(context, "/where/orders").body()).startsWith(CARRIER);
            assertThat(get(context, "/where/users").body()).startsWith(JDK_CARRIER);
        }
    }

    @Test
    void anOlderNettyIsNamed() {
        var olderNetty = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.equals(OnCarriedDomainsCondition.NEW_IN_NETTY_4_2)) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };

        assertThatThrownBy(() -> application()
                        .resourceLoader(new DefaultResourceLoader(olderNetty))
                        .run(ORDERS, "--logging.level.root=off"))
                .rootCause()
                .hasMessageContaining("needs Netty 4.2");
    }

    @Test
    void itSurvivesAStopAndStart() throws Exception {
        try (var context = application().run(ORDERS, "--spring.main.lazy-initialization=true")) {
            context.stop();
            context.start();

            assertThat(get(context, "/where/orders").body()).startsWith(CARRIER);
        }
    }

    @Test
    void theClientOfATaskThatHoldsItsCarrierStillGetsItsTimeout() throws Exception {
        try (var context = application().run(ORDERS)) {
            var pin = context.getBean(Routes.class).pin;
            // On a crowded machine, the deadline can pass before the task has started.
            while (!pin.entered.isDone()) {
                assertThat(get(context, "/stuck").statusCode()).isEqualTo(504);
            }
            pin.release();
        }
    }

    private static SpringApplicationBuilder application() {
        return new SpringApplicationBuilder(Routes.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.main.banner-mode=off",
                        "spring.reactor.netty.shutdown-quiet-period=0s",
                        "shenyu.execution.blocking.mode=virtual",
                        "shenyu.execution.blocking.task-timeout=30s",
                        "shenyu.execution.blocking.domains.orders=",
                        "shenyu.execution.blocking.domains.users=");
    }

    private static HttpResponse<String> get(ConfigurableApplicationContext context, String path) throws Exception {
        var uri = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
        return HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(uri).timeout(PATIENCE).build(), HttpResponse.BodyHandlers.ofString());
    }

    @EnableAutoConfiguration
    @RestController
    static class Routes {
        final Pin pin = new Pin();
        private final BlockingTaskExecutor executor;

        Routes(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        @GetMapping("/where/{domain}")
        Mono<String> where(@PathVariable("domain") String domain) {
            return BlockingTaskMono.fromCallable(executor.domain(domain), Loops::carrierName);
        }

        @GetMapping("/stuck")
        Mono<String> stuck() {
            return BlockingTaskMono.fromCallable(
                    executor.domain("orders"),
                    () -> pin.holdCarrier(() -> "held"),
                    TaskOptions.defaults().withTimeout(Duration.ofMillis(200)));
        }
    }
}
