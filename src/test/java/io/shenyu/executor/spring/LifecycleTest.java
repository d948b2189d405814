package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.result;
import static io.shenyu.executor.spring.Applications.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.Registration;
import io.shenyu.executor.ShutdownReport;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskListener;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.spring.configuration.ExecutorFactory;
import io.shenyu.executor.spring.configuration.RestartableExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.context.SmartLifecycle;

class LifecycleTest {
    private final List<Object> events = new CopyOnWriteArrayList<>();
    private final TaskListener listener = new TaskListener() {
        @Override
        public void onCompletion(TaskEvent event) {
            events.add(event.outcome());
        }

        @Override
        public void onShutdown(ShutdownReport report) {
            events.add(report.stillRunning().isEmpty() ? "drained" : "left " + report.stillRunning());
        }
    };

    @Test
    void everythingThatUsersHoldSurvivesARestart() {
        with("domains.orders=").run(context -> {
            var executor = context.getBean(BlockingTaskExecutor.class);
            Domain orders = executor.domain("orders");
            ExecutorService view = orders.newExecutorService();
            Registration registration = executor.addListener(listener);
            orders.resize(2, 3);
            assertThat(view.submit(() -> 1).get()).isEqualTo(1);

            context.stop();
            assertClosed(orders);
            context.start();

            assertThat(result(orders.submit(() -> 2))).isEqualTo(2);
            assertThat(events)
                    .containsExactly(
                            TaskEvent.Outcome.SUCCEEDED,
                            "drained",
                            TaskEvent.Outcome.REJECTED,
                            TaskEvent.Outcome.SUCCEEDED);
            registration.close();
            context.stop();
            context.start();

            assertThat(view.submit(() -> 3).get()).isEqualTo(3);
            assertThat(result(executor.submit("orders", () -> 4, Duration.ofMinutes(1))))
                    .isEqualTo(4);
            assertThat(events).hasSize(4);
            assertThat(orders).isSameAs(executor.domain("orders"));
            assertThat(orders)
                    .extracting(Domain::maxConcurrency, Domain::maxPendingTasks)
                    .containsExactly(2, 3);
            assertThat(orders.stats())
                    .extracting(DomainStats::submitted, DomainStats::succeeded, DomainStats::rejected)
                    .containsExactly(5L, 4L, 1L);
        });
    }

    @Test
    void aViewThatWasShutDownStaysSo() {
        with("domains.orders=").run(context -> {
            ExecutorService view =
                    context.getBean(BlockingTaskExecutor.class).domain("orders").newExecutorService();
            view.shutdown();
            context.stop();
            context.start();
            assertThatThrownBy(() -> view.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
            assertThat(view.awaitTermination(10, TimeUnit.SECONDS)).isTrue();
            assertThat(view.isTerminated()).isTrue();
        });
    }

    @Test
    void aTaskThatOutlivesAStopIsStillShown() {
        with("shutdown-grace-period=0s", "domains.orders.task-timeout=1h").run(context -> {
            var executor = context.getBean(RestartableExecutor.class);
            Domain orders = executor.domain("orders");
            var release = new Semaphore(0);
            var stubborn = orders.submit(() -> {
                release.acquireUninterruptibly();
                return null;
            });
            await().until(release::hasQueuedThreads);

            executor.stop(() -> {});
            executor.start();
            await().until(() -> orders.stats().runningAfterCancellation() == 1);
            assertThat(orders.runningTasks()).hasSize(1);

            release.release();
            stubborn.termination().toCompletableFuture().get(20, TimeUnit.SECONDS);
            assertThat(orders.stats().active()).isZero();
        });
    }

    @Test
    void destroyingTheBeanClosesForGood() {
        with("domains.orders=").run(context -> {
            var executor = context.getBean(BlockingTaskExecutor.class);
            context.close();
            ((SmartLifecycle) executor).start();
            assertClosed(executor.domain("orders"));
        });
    }

    @Test
    void theGracePeriodEndsBeforeSpringStopsWaiting() {
        with("domains.orders.task-timeout=1h")
                .withConfiguration(AutoConfigurations.of(LifecycleAutoConfiguration.class))
                .withPropertyValues("spring.lifecycle.timeout-per-shutdown-phase=3s")
                .run(context -> {
                    var executor = context.getBean(BlockingTaskExecutor.class);
                    executor.addListener(listener);
                    TaskHandle<Boolean> endless =
                            executor.submit("orders", () -> new CountDownLatch(1).await(1, TimeUnit.HOURS));

                    context.stop();

                    assertThat(events).containsExactly(TaskEvent.Outcome.CANCELLED, "drained");
                    assertThat(endless.completion()
                                    .handle((value, failure) -> failure)
                                    .toCompletableFuture()
                                    .get())
                            .isInstanceOf(TaskCancelledException.class);
                });
    }

    @ParameterizedTest
    @CsvSource({
        "PT30S, PT30S, PT27.5S",
        "PT5S, PT30S, PT5S",
        "PT30S, PT1M, PT30S",
        "PT30S, PT1S, PT0.2S",
        "PT30S, PT0S, PT0S"
    })
    void theGracePeriodLeavesRoomForCancellation(Duration configured, Duration phase, Duration expected) {
        assertThat(ExecutorFactory.fit(configured, phase)).isEqualTo(expected);
    }

    private static void assertClosed(Domain domain) {
        assertThatThrownBy(() -> result(domain.submit(() -> 0)))
                .cause()
                .isInstanceOfSatisfying(
                        TaskRejectedException.class,
                        rejected -> assertThat(rejected.reason()).isEqualTo(TaskRejectedException.Reason.CLOSED));
    }
}
