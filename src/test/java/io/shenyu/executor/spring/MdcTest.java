package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.result;
import static io.shenyu.executor.spring.Applications.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.context.ContextSnapshotFactory;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.reactor.BlockingTaskMono;
import io.shenyu.executor.spring.ObservabilityTest.Accessor;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

class MdcTest {
    private final ApplicationContextRunner listed =
            with("default-context=false", "context-keys=mdc", "domains.orders.max-concurrency=1");

    @AfterEach
    void clear() {
        MDC.clear();
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "io.micrometer.context"})
    void aTaskHasItsSubmittersEntriesAndLeavesNoneBehind(String absentPackage) {
        listed.withClassLoader(new FilteredClassLoader(absentPackage)).run(context -> {
            MDC.put("user", "ada");
            var first = orders(context).submit(() -> {
                MDC.put("step", "one");
                return user();
            });
            MDC.clear();
            var second = orders(context).submit(() -> user() + " " + MDC.get("step"));

            assertThat(result(first)).isEqualTo("ada");
            assertThat(result(second)).isEqualTo("null null");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "io.micrometer.context"})
    void aSubscribingThreadsEntriesAreNotTaken(String absentPackage) {
        listed.withClassLoader(new FilteredClassLoader(absentPackage)).run(context -> {
            MDC.put("user", "another request's");
            assertThat(userInATask(context).block()).isEqualTo("null");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"nothing", "io.micrometer.context"})
    void theKeyMayBeInCapitals(String absentPackage) {
        with("default-context=false", "context-keys=MDC", "domains.orders=")
                .withClassLoader(new FilteredClassLoader(absentPackage))
                .run(context -> {
                    MDC.put("user", "ada");
                    assertThat(result(orders(context).submit(MdcTest::user))).isEqualTo("ada");
                });
    }

    @Test
    void aSubscribersContextSuppliesTheEntries() {
        listed.run(context -> {
            assertThat(userInATask(context)
                            .contextWrite(Context.of("mdc", Map.of("user", "ada")))
                            .block())
                    .isEqualTo("ada");
            MDC.put("user", "bob");
            assertThat(userInATask(context).contextCapture().block()).isEqualTo("bob");
        });
    }

    @Test
    void reactorsOwnPropagationLeavesTheTraceInTheLog() {
        var snapshots = ContextSnapshotFactory.builder().clearMissing(true).build();
        listed.run(context -> {
            MDC.put("traceId", "current");
            try (var scope = snapshots.setThreadLocalsFrom(Context.empty())) {
                assertThat(MDC.get("traceId")).isEqualTo("current");
            }
            try (var scope =
                    snapshots.setThreadLocalsFrom(Context.of("mdc", Map.of("user", "ada", "traceId", "old")))) {
                assertThat(MDC.getCopyOfContextMap()).isEqualTo(Map.of("user", "ada", "traceId", "current"));
            }
            assertThat(MDC.getCopyOfContextMap()).isEqualTo(Map.of("traceId", "current"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"mdc", "MDC"})
    void theApplicationsOwnAccessorMayHaveTheKey(String key) {
        var own = new ThreadLocal<String>();
        with("context-keys=" + key, "domains.orders=")
                .withBean(Accessor.class, () -> new Accessor(key, own))
                .run(context -> {
                    own.set("own");
                    assertThat(result(orders(context).submit(own::get))).isEqualTo("own");
                });
    }

    private static Mono<String> userInATask(ApplicationContext context) {
        return BlockingTaskMono.fromCallable(orders(context), MdcTest::user);
    }

    private static String user() {
        return String.valueOf(MDC.get("user"));
    }

    private static Domain orders(ApplicationContext context) {
        return context.getBean(BlockingTaskExecutor.class).domain("orders");
    }
}
