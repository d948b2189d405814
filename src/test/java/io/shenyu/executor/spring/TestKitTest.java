package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.with;
import static io.shenyu.executor.spring.ConfigurationAsTypedTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.withSettings;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.mockito.MockMakers;
import org.slf4j.MDC;

/** The slices, a mocked bean and a test's transaction are tried on each Boot version, in matrix/boot. */
class TestKitTest {

    @Test
    void onePropertyPutsTheKitsExecutorInPlaceWithTheDeclaredLimits() {
        with("test-kit=true", "domains.orders.task-timeout=7s").run(context -> {
            var kit = context.getBean(ExecutorTestKit.class);
            assertThat(context).getBean(BlockingTaskExecutor.class).isSameAs(kit.executor());
            Domain orders = kit.executor().domain("orders");
            assertThat(orders.call(Thread::currentThread)).isNotSameAs(Thread.currentThread());

            var call = orders.submitAsync(CompletableFuture::new).completion().toCompletableFuture();
            kit.advance(Duration.ofSeconds(6));
            assertThat(call).isNotDone();
            kit.advance(Duration.ofSeconds(1));
            assertThatThrownBy(() -> call.getNow(null)).hasCauseInstanceOf(TaskTimeoutException.class);
        });
    }

    @Test
    void theKitSurvivesARestartOfACachedContext() {
        with("test-kit=true", "context-keys=mdc", "domains.orders=").run(context -> {
            Domain orders = context.getBean(BlockingTaskExecutor.class).domain("orders");
            var unanswered = orders.submitAsync(CompletableFuture::new);
            context.stop();
            context.start();

            assertThat(unanswered.completion().toCompletableFuture()).isCompletedExceptionally();
            try (var entry = MDC.putCloseable("user", "ada")) {
                assertThat(orders.call(() -> MDC.get("user"))).isEqualTo("ada");
                assertThat(MDC.get("user")).isEqualTo("ada");
            }
        });
    }

    @Test
    void askingForTheKitWithoutThePropertyNamesIt() {
        assertFails(with("domains.orders=").withBean(NeedsTheKit.class), "ExecutorTestKit", "test-kit=true");
    }

    @Test
    void aMockExecutorIsNotObserved() {
        with("plugins=dubbo", "diagnostics.pinning-monitor=true", "diagnostics.starvation-watchdog=true")
                .withBean(
                        BlockingTaskExecutor.class,
                        () -> mock(BlockingTaskExecutor.class, withSettings().mockMaker(MockMakers.PROXY)))
                .run(context -> {
                    MeterRegistry registry = new SimpleMeterRegistry();
                    context.getBeanProvider(MeterBinder.class).orderedStream().forEach(each -> each.bindTo(registry));
                    assertThat(registry.getMeters()).isEmpty();
                    assertThat(context.getBean(BlockingPlugins.class).domain("dubbo"))
                            .isEmpty();
                });
    }

    record NeedsTheKit(ExecutorTestKit kit) {}
}
