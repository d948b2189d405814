package io.shenyu.executor.contract;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * A scenario that needs a JVM of its own, which {@link Contract#runInChildJvm} starts with no test library. It names
 * each thing that it {@linkplain #expect expects} and then simply waits: the main thread reports a step that hangs.
 */
abstract class ChildProgram {

    static final String PASSED = "Passed";
    static final int SLOTS = 8;

    /** A task that only an interrupt ends. */
    static final Callable<Object> BLOCK = () -> {
        new CountDownLatch(1).await();
        return "unreachable";
    };

    private static final long PATIENCE_NANOS = SECONDS.toNanos(30);

    private static volatile String expected = "the program starts";
    private static volatile long expectedSince = System.nanoTime();

    /** Runs the scenario on an executor with the domains {@code db} and {@code other}. */
    abstract void run(BlockingTaskExecutor executor, List<String> arguments) throws Exception;

    /** Takes the program's class, the mode, and the program's own arguments. */
    public static void main(String[] args) throws Exception {
        var program = Class.forName(args[0])
                .asSubclass(ChildProgram.class)
                .getDeclaredConstructor()
                .newInstance();
        var executor = BlockingTaskExecutor.builder()
                .mode(ExecutionMode.valueOf(args[1]))
                .fallback(Fallback.FAIL)
                .domain("db", ChildProgram::limits)
                .domain("other", ChildProgram::limits)
                .build();
        var scenario = new FutureTask<Void>(() -> {
            program.run(executor, List.of(args).subList(2, args.length));
            executor.domains().forEach(ChildProgram::checkUnharmed);
            expect("close() returns, with nothing left running");
            executor.close();
            check(executor.shutdown()
                    .toCompletableFuture()
                    .join()
                    .stillRunning()
                    .isEmpty());
            return null;
        });
        startDaemon(scenario);

        // This loop allocates nothing, so a full heap does not end it.
        while (!scenario.isDone() && System.nanoTime() - expectedSince < PATIENCE_NANOS) {
            pause();
        }
        if (!scenario.isDone()) {
            printThreads();
            throw new AssertionError("Waited in vain until " + expected);
        }
        scenario.get();
        System.out.println(PASSED);
    }

    /** The queue is never full and sheds nothing, so that a task which cannot start times out. */
    private static void limits(Domain.Builder domain) {
        domain.maxConcurrency(SLOTS)
                .maxPendingTasks(1_000_000)
                .shedLateTasks(false)
                .taskTimeout(Duration.ofHours(1));
    }

    private static void checkUnharmed(Domain domain) {
        expect("the statistics of " + domain.name() + " show it empty, with an outcome for each task");
        until(() -> {
            var stats = domain.stats();
            long decided = stats.succeeded() + stats.failed() + stats.rejected() + stats.timedOut() + stats.cancelled();
            return stats.active() == 0 && stats.pending() == 0 && decided == stats.submitted();
        });

        expect("every slot of " + domain.name() + " runs a task at once");
        var running = new CountDownLatch(SLOTS);
        for (int i = 0; i < SLOTS; i++) {
            domain.submit(() -> {
                running.countDown();
                running.await();
                return "met";
            });
        }
        until(() -> running.getCount() == 0);

        expect("a deadline fires in " + domain.name() + ", and its task ends");
        var late = domain.submit(BLOCK, withinMillis(20));
        check(failureOf(late) instanceof TaskTimeoutException);
        late.termination().toCompletableFuture().join();
    }

    private static void printThreads() {
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            System.out.println(thread.getName() + " " + thread.getState());
            Stream.of(frames).limit(12).forEach(frame -> System.out.println("    " + frame));
        });
    }

    /** Names what the following waits and checks are for. */
    static void expect(String what) {
        expectedSince = System.nanoTime();
        expected = what;
    }

    static void check(boolean condition) {
        if (!condition) {
            throw new AssertionError("It is not true that " + expected);
        }
    }

    static void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            pause();
        }
    }

    static void pause() {
        LockSupport.parkNanos(MILLISECONDS.toNanos(1));
    }

    /** Waits for the outcome, and returns null for a success. */
    static Throwable failureOf(TaskHandle<?> task) {
        return task.completion()
                .handle((result, failure) -> failure)
                .toCompletableFuture()
                .join();
    }

    static TaskOptions<Object> withinMillis(long millis) {
        return TaskOptions.defaults().withTimeout(Duration.ofMillis(millis));
    }

    static void startDaemon(Runnable action) {
        var thread = new Thread(action);
        thread.setDaemon(true);
        thread.start();
    }
}
