package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.PATIENCE;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.staysTrue;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits for things to happen. Only a hang exhausts the patience, so no test depends on the machine's speed. */
final class Outcomes {

    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final ConditionFactory POLLING = Awaitility.await()
            .pollInSameThread()
            .dontCatchUncaughtExceptions()
            .pollDelay(Duration.ZERO)
            .pollInterval(Duration.ofMillis(1))
            .atMost(PATIENCE);

    private Outcomes() {}

    static <T> T await(CompletionStage<T> stage) {
        try {
            return stage.toCompletableFuture().get(PATIENCE.toSeconds(), SECONDS);
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new AssertionError("Expected the stage to complete normally", e);
        }
    }

    static <T> T resultOf(TaskHandle<T> task) {
        return await(task.completion());
    }

    /** Returns the throwable as a directly attached stage sees it, or null if the task succeeded. */
    static Throwable failureOf(TaskHandle<?> task) {
        return await(task.completion().handle((result, failure) -> failure));
    }

    static TaskRejectedException rejectionOf(TaskHandle<?> task) {
        return assertInstanceOf(TaskRejectedException.class, failureOf(task));
    }

    static TaskTimeoutException timeoutOf(TaskHandle<?> task) {
        return assertInstanceOf(TaskTimeoutException.class, failureOf(task));
    }

    static TaskCancelledException cancellationOf(TaskHandle<?> task) {
        return assertInstanceOf(TaskCancelledException.class, failureOf(task));
    }

    /** Takes null for a success. No task of the test may throw one of the library's exceptions itself. */
    static Outcome outcomeOf(Throwable failure) {
        if (failure instanceof TaskRejectedException) {
            return Outcome.REJECTED;
        } else if (failure instanceof TaskTimeoutException) {
            return Outcome.TIMED_OUT;
        } else if (failure instanceof CancellationException) {
            return Outcome.CANCELLED;
        }
        return failure == null ? Outcome.SUCCEEDED : Outcome.FAILED;
    }

    /** Returns the statistics in the order in which they are declared. */
    static List<Long> figures(DomainStats stats) {
        return List.of(
                (long) stats.active(),
                (long) stats.pending(),
                (long) stats.runningAfterCancellation(),
                stats.retainedBytes(),
                stats.submitted(),
                stats.succeeded(),
                stats.failed(),
                stats.rejected(),
                stats.timedOut(),
                stats.cancelled());
    }

    static void awaitTermination(TaskHandle<?> task) {
        await(task.termination());
    }

    static void eventually(ThrowingRunnable assertion) {
        POLLING.untilAsserted(assertion);
    }

    /** Checks that something does not happen. A slow machine can hide a fault from this, but cannot make it fail. */
    static void staysTrue(Runnable assertion) {
        for (int i = 0; i < 4; i++) {
            assertion.run();
            LockSupport.parkNanos(MILLISECONDS.toNanos(5));
        }
        assertion.run();
    }

    static void staysIncomplete(CompletionStage<?> stage) {
        staysTrue(() -> assertThat(stage).isNotDone());
    }

    /** Runs an action on a new thread that is none of the executor's. */
    static CompletableFuture<Void> inBackground(Runnable action) {
        return CompletableFuture.runAsync(action, task -> new Thread(task, "background").start());
    }
}
