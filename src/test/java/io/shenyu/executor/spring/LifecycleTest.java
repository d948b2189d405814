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
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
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
import org.springframework.context.Lifecycle;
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
            var executor = context.getBean(BlockingTaskExecutor.class);
            Domain orders = executor.domain("orders");
            var release = new Semaphore(0);
            var stubborn = orders.submit(() -> {
                release.acquireUninterruptibly();
                return null;
            });
            await().until(release::hasQueuedThreads);

            context.stop();
            context.start();
            await().until(() -> orders.stats().runningAfterCancellation() == 1);
            assertThat(orders.runningTasks()).hasSize(1);

            release.release();
            stubborn.termination().toCompletableFuture().get(20, TimeUnit.SECONDS);
            assertThat(orders.stats().active()).isZero();
        });
    }

    @Test
    void aRestartFromAnotherThreadKeepsTheClassLoader() {
        with("domains.orders=").run(context -> {
            Domain orders = context.getBean(BlockingTaskExecutor.class).domain("orders");
            Callable<ClassLoader> loader = () -> Thread.currentThread().getContextClassLoader();
            ClassLoader atBuild = result(orders.submit(loader));

            context.stop();
            var starter = new Thread(context::start);
            starter.setContextClassLoader(new ClassLoader(atBuild) {});
            starter.start();
            starter.join();

            assertThat(result(orders.submit(loader))).isSameAs(atBuild);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plugins=                                                   | true
            drain-on-shutdown=false                                    | false
            plugins=springCloud                                        | false
            plugins=springCloud drain-on-shutdown=true                 | true
            plugins=springCloud domains.springCloud.drainOnShutdown=on | true
            """)
    void aQueuedTaskStillRunsUnlessItIsAPlugins(String properties, boolean runs) {
        with(("max-concurrency=1 task-timeout=1m domains.spring-cloud= " + properties).split(" ", -1))
                .run(context -> {
                    Domain domain = context.getBean(BlockingTaskExecutor.class).domain("springCloud");
                    var release = new CountDownLatch(1);
                    domain.submit(() -> release.await(1, TimeUnit.MINUTES));
                    var queued = domain.submit(() -> true).completion().exceptionally(cancelled -> false);

                    context.getBean("blockingTaskLifecycle", SmartLifecycle.class)
                            .stop(() -> {});
                    release.countDown();

                    assertThat(queued).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(runs);
                });
    }

    @Test
    void aBeanThatUsesTheExecutorCanSubmitWhileItStops() {
        with("domains.orders=").withBean(Flusher.class).run(context -> {
            var flusher = context.getBean(Flusher.class);
            context.stop();
            assertThat(result(flusher.flush)).isEqualTo("flushed");
        });
    }

    @Test
    void destroyingTheBeanClosesForGood() {
        with("domains.orders=").run(context -> {
            var executor = context.getBean(BlockingTaskExecutor.class);
            var lifecycle = context.getBean("blockingTaskLifecycle", Lifecycle.class);
            context.close();
            lifecycle.start();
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

    /** In phase 0, which is below the executor's. */
    static final class Flusher implements Lifecycle {
        private final BlockingTaskExecutor executor;
        volatile TaskHandle<String> flush;

        Flusher(BlockingTaskExecutor executor) {
            this.executor = executor;
        }

        @Override
        public void start() {}

        @Override
        public void stop() {
            flush = executor.submit("orders", () -> "flushed");
        }

        @Override
        public boolean isRunning() {
            return flush == null;
        }
    }

    private static void assertClosed(Domain domain) {
        assertThatThrownBy(() -> result(domain.submit(() -> 0)))
                .cause()
                .isInstanceOfSatisfying(
                        TaskRejectedException.class,
                        rejected -> assertThat(rejected.reason()).isEqualTo(TaskRejectedException.Reason.CLOSED));
    }
}
