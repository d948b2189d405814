package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.CLOSED;
import static io.shenyu.executor.contract.Outcomes.PATIENCE;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.cancellationOf;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskHandle;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Clause 16, Shutdown. That no thread outlives it is checked after every test of the suite. */
class ShutdownIT extends Contract {

    @Test
    void closeFinishesAllAcceptedWork() {
        var executor = build(builder().domain("db", limits(64, 128)));
        var writes = Stream.generate(() -> held().submitTo(executor.domain("db")))
                .limit(150)
                .toList();

        var shutdown = executor.shutdown();
        assertThat(rejectionOf(executor.submit("db", held())).reason()).isEqualTo(CLOSED);
        staysIncomplete(shutdown);
        writes.forEach(Held::release);

        assertThat(await(shutdown).neverStarted()).isEmpty();
        assertThat(writes)
                .allSatisfy(write -> assertThat(write.handle().completion()).isCompletedWithValue("done"));
        assertThat(log.warnings()).isEmpty();
    }

    @Test
    void aRunningTaskMayStillSubmitButNotOneOfAnotherExecutor() {
        var executor = build(builder().domain("audit", limits(1, 0)).domain("db", limits(1, 0)));
        var child = held();
        var parent = held().then(() -> child.submitTo(executor.domain("audit"))).startIn(executor.domain("db"));

        var shutdown = executor.shutdown();
        var foreign = resultOf(domain(1, 0).submit(() -> executor.submit("audit", held())));
        parent.finish();

        assertThat(rejectionOf(foreign).reason()).isEqualTo(CLOSED);
        child.awaitStart();
        staysIncomplete(shutdown);
        child.release();
        await(shutdown);
        assertThat(resultOf(child.handle())).isEqualTo("done");
    }

    @Test
    void whatTheGracePeriodLeavesUndoneIsReportedAndLogged() {
        var executor =
                build(builder().shutdownGracePeriod(Duration.ofMillis(20)).domain("db", limits(1, 5)));
        held().startIn(executor.domain("db"));
        var queued =
                Stream.generate(() -> executor.submit("db", held())).limit(5).toList();
        queued.get(0).cancel();

        assertThat(await(executor.shutdown()).neverStarted()).isEqualTo(Map.of("db", 4));
        assertThat(log.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("never started", "db=4"),
                        warning -> assertThat(warning).contains("outlasted the grace period", "db=1"));
    }

    @Test
    void aViewSaysThatItIsShutDownWithItsExecutor() throws InterruptedException {
        var executor = executorWithGrace(NEVER);
        var view = executor.domain("db").newExecutorService();
        var task = held();
        var unused = view.submit(task);

        var shutdown = executor.shutdown();
        assertThat(view.isShutdown()).isTrue();
        assertThat(view.isTerminated()).isFalse();
        task.release();

        assertThat(view.awaitTermination(PATIENCE.toSeconds(), SECONDS)).isTrue();
        await(shutdown);
    }

    @Test
    void withoutDrainingTheQueueIsCancelledAndRunningTasksFinish() {
        var executor = build(builder()
                .shutdownGracePeriod(NEVER)
                .domain("db", limits(1, 1).andThen(domain -> domain.drainOnShutdown(false))));
        var running = held().startIn(executor.domain("db"));
        var queued = held().submitTo(executor.domain("db"));

        var shutdown = executor.shutdown();

        assertThat(cancellationOf(queued.handle()).byShutdown()).isTrue();
        staysIncomplete(shutdown);
        running.release();
        assertThat(resultOf(running.handle())).isEqualTo("done");
        assertThat(await(shutdown).stillRunning()).isEmpty();
        assertThat(await(shutdown).neverStarted()).isEqualTo(Map.of("db", 1));
        assertThat(queued.started()).isNotDone();
    }

    @Test
    void whatIsLeftAfterTheGracePeriodIsCancelled() {
        var grace = Duration.ofMillis(30);
        var executor = executorWithGrace(grace);
        var hook = new CompletableFuture<Long>();
        var task = held().onCancel(() -> hook.complete(System.nanoTime())).startIn(executor.domain("db"));

        long start = System.nanoTime();
        var report = await(executor.shutdown());

        assertThat(cancellationOf(task.handle()).byShutdown()).isTrue();
        assertThat(Duration.ofNanos(await(hook) - start)).isGreaterThanOrEqualTo(grace);
        assertThat(report.drainTime()).isBetween(grace, Duration.ofNanos(System.nanoTime() - start));
        await(task.interrupted());
        assertThat(task.context().isCancelled()).isTrue();
    }

    @Test
    void deadlinesStillHoldDuringTheGracePeriod() {
        withShortDeadline(deadline -> {
            var executor = executorWithGrace(NEVER);
            var task = held().startIn(executor.domain("db"), within(deadline));

            var shutdown = executor.shutdown();
            ShortDeadline.stillAhead(task.handle());

            timeoutOf(task.handle());
            assertThat(await(shutdown).stillRunning()).isEmpty();
        });
    }

    @Test
    void whatIgnoresItsCancellationIsReportedAndLoggedAfterTwoSeconds() {
        var executor = build(builder()
                .shutdownGracePeriod(Duration.ZERO)
                .domain("orders", limits(2, 0))
                .domain("cache", limits(1, 0)));
        var stuck = Stream.generate(() -> stubborn().startIn(executor.domain("orders")))
                .limit(2)
                .toList();

        var report = await(executor.shutdown());

        assertThat(report.stillRunning()).isEqualTo(Map.of("orders", 2));
        assertThat(report.drainTime()).isBetween(Duration.ofSeconds(2), PATIENCE);
        assertThat(log.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("outlasted the grace period", "orders=2"),
                        warning -> assertThat(warning).contains("still run", "orders=2"))
                .noneMatch(warning -> warning.contains("cache"));
        stuck.forEach(task -> cancellationOf(task.handle()));
        stuck.forEach(Held::finish);
    }

    @Test
    void shutdownDoesNotBlockOnTheCallbacksOfTheTasksThatItCancels() {
        var executor = executorWithGrace(Duration.ZERO);
        var callback = gate();
        held().startIn(executor.domain("db"));
        executor.submit("db", held()).completion().whenComplete((result, failure) -> callback.pass());

        await(inBackground(executor::shutdown));

        callback.awaitArrivals(1);
    }

    @Test
    void closeWaitsAndIsIdempotent() {
        var executor = executorWithGrace(NEVER);
        var task = held().startIn(executor.domain("db"));

        var closing = inBackground(executor::close);
        staysIncomplete(closing);
        task.release();
        await(closing);

        assertThat(task.handle().completion()).isCompletedWithValue("done");
        var report = await(executor.shutdown());
        executor.close();
        assertThat(await(executor.shutdown())).isSameAs(report);
    }

    @Test
    void closeFromATaskDoesNotWait() {
        var executor = executorWithGrace(NEVER);

        resultOf(executor.submit("db", Executors.callable(executor::close)));

        assertThat(rejectionOf(executor.submit("db", held())).reason()).isEqualTo(CLOSED);
    }

    @Test
    void closeFromACallbackOrAHookDoesNotWait() {
        withShortDeadline(deadline -> {
            var executor = build(builder().shutdownGracePeriod(NEVER).domain("db", limits(4, 0)));
            var domain = executor.domain("db");
            var test = Thread.currentThread();
            var closed = new AtomicInteger();
            Runnable close = () -> {
                if (!Thread.currentThread().equals(test)) {
                    executor.close();
                    closed.incrementAndGet();
                }
            };
            held().startIn(domain); // keeps the shutdown from ending
            var finishing = held().startIn(domain);
            var expiring = held().onCancel(close::run).startIn(domain, within(deadline));
            finishing.handle().completion().thenRun(close);
            expiring.handle().completion().whenComplete((result, failure) -> close.run());
            ShortDeadline.stillAhead(expiring.handle());

            finishing.release();

            eventually(() -> assertThat(closed).hasValue(3));
            assertThat(executor.shutdown()).isNotDone();
        });
    }

    @Test
    void closeFromAnotherExecutorsTaskWaits() {
        var executor = executorWithGrace(NEVER);
        var task = held().startIn(executor.domain("db"));

        var closing = domain(1, 0).submit(Executors.callable(executor::close));

        staysIncomplete(closing.completion());
        task.release();
        resultOf(closing);
    }

    @Test
    void anInterruptedCloseSkipsTheRestOfTheGracePeriodAndRestoresTheFlag() {
        var executor = executorWithGrace(NEVER);
        var task = held().startIn(executor.domain("db"));
        var test = Thread.currentThread();
        var view = executor.domain("db").newExecutorService();
        var unused = inBackground(() -> {
            eventually(() -> assertThat(view.isShutdown()).isTrue());
            test.interrupt();
        });

        executor.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(cancellationOf(task.handle()).byShutdown()).isTrue();
    }

    @Test
    void whenSubmitRacesCloseEveryHandleCompletesAndNothingStartsAfterwards() {
        for (int round = 0; round < 30; round++) {
            var executor = build(builder().domain("db", limits(2, 8)));
            var starts = new AtomicInteger();
            var tasks = new ArrayList<TaskHandle<?>>();
            var underWay = new CompletableFuture<Void>();
            var submitting = inBackground(() -> {
                for (int i = 0; i < 2_000; i++) {
                    tasks.add(executor.submit("db", starts::incrementAndGet));
                    underWay.complete(null);
                }
            });

            await(underWay);
            executor.close();
            int startsAtClose = starts.get();

            await(submitting);
            tasks.forEach(Outcomes::failureOf);
            tasks.forEach(Outcomes::awaitTermination);
            assertThat(starts).hasValue(startsAtClose);
        }
    }

    @Test
    void aLoggerThatBlocksDoesNotHoldUpTheReport() {
        var executor = build(builder().shutdownGracePeriod(Duration.ZERO).domain("db", limits(1, 0)));
        stubborn().startIn(executor.domain("db"));
        log.onWarning(gate()::pass);

        assertThat(await(executor.shutdown()).stillRunning()).containsOnlyKeys("db");
    }

    @Test
    void theJvmExitsEvenWithATaskThatNeverEnds() throws Exception {
        var java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var classPath = Jvm.originOf(BlockingTaskExecutor.class) + File.pathSeparator + Jvm.originOf(Application.class);
        var process = new ProcessBuilder(java, "-cp", classPath, Application.class.getName(), mode.name())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(process.waitFor(PATIENCE.toSeconds(), SECONDS))
                    .as("exited")
                    .isTrue();
            assertThat(process.exitValue())
                    .as(new String(process.getInputStream().readAllBytes(), UTF_8))
                    .isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void whenCancelsRaceTheShutdownEachTaskIsCountedAndDisposedOfOnce() {
        for (int round = 0; round < 5; round++) {
            var executor = build(builder().shutdownGracePeriod(Duration.ZERO).domain("db", limits(50, 0)));
            var disposed = new ConcurrentLinkedQueue<>();
            var tasks = Stream.generate(() -> stubborn().startIn(executor.domain("db"), disposingTo(disposed)))
                    .limit(50)
                    .toList();

            var cancelling =
                    inBackground(() -> tasks.forEach(task -> task.handle().cancel()));
            var unused = executor.shutdown();
            await(cancelling);

            tasks.forEach(Held::finish);
            assertThat(executor.domain("db").stats().cancelled()).isEqualTo(50);
            assertThat(disposed).hasSize(50);
        }
    }

    private BlockingTaskExecutor executorWithGrace(Duration grace) {
        return build(builder().shutdownGracePeriod(grace).domain("db", limits(1, 1)));
    }

    /** Closes its executor from a task that then blocks for ever. */
    static final class Application {
        private Application() {}

        public static void main(String[] args) {
            var executor = BlockingTaskExecutor.builder()
                    .mode(ExecutionMode.valueOf(args[0]))
                    .fallback(Fallback.FAIL)
                    .domain("db", domain -> domain.taskTimeout(Duration.ofHours(1)))
                    .build();
            var closed = new CompletableFuture<Void>();
            executor.submit("db", () -> {
                executor.close();
                closed.complete(null);
                return new CompletableFuture<>().join();
            });
            closed.join();
        }
    }
}
