package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shenyu.executor.TaskCancelledException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clause 10, The future. */
class FutureIT extends Contract {

    @Test
    void cancellingTheFutureCancelsTheTask() {
        assertThat(cancelsTheTask(future -> future.cancel(true))).isCancelled();
        assertThat(cancelsTheTask(future -> future.cancel(false))).isCancelled();
    }

    @Test
    void completingTheFutureCancelsTheTaskAndKeepsTheCallersValue() {
        assertThat(cancelsTheTask(future -> future.complete("mine"))).isCompletedWithValue("mine");
        assertThat(cancelsTheTask(future -> future.completeAsync(() -> "mine"))).isCompletedWithValue("mine");
        assertThat(cancelsTheTask(future -> future.completeAsync(() -> "mine", Runnable::run)))
                .isCompletedWithValue("mine");
        assertThat(cancelsTheTask(future -> future.completeOnTimeout("mine", 1, MILLISECONDS)))
                .isCompletedWithValue("mine");
    }

    @Test
    void failingTheFutureCancelsTheTaskAndKeepsTheCallersException() {
        var mine = new IOException();

        assertThatThrownBy(cancelsTheTask(future -> future.completeExceptionally(mine))::join)
                .cause()
                .isSameAs(mine);
        assertThatThrownBy(cancelsTheTask(future -> future.orTimeout(1, MILLISECONDS))::join)
                .hasCauseExactlyInstanceOf(TimeoutException.class);
    }

    @Test
    void aDecidedFutureCannotBeChanged() {
        var task = domain(1, 0).submit(() -> "done");
        var future = task.completion().toCompletableFuture();
        resultOf(task);

        assertThat(future.complete("mine")).isFalse();
        assertThat(future.cancel(true)).isFalse();
        assertThatThrownBy(() -> future.obtrudeValue("mine")).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> future.obtrudeException(new IOException()))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThat(resultOf(task)).isEqualTo("done");
    }

    @Test
    void stagesAttachedDirectlySeeThrowablesUnwrapped() {
        var thrown = new IOException();
        var domain = domain(2, 0);
        var failing = held().then(throwing(thrown)).startIn(domain);
        var cancelled = held().startIn(domain);
        var seen = Stream.of(failing, cancelled)
                .map(task -> task.handle().completion().exceptionally(failure -> failure))
                .toList();

        failing.release();
        cancelled.handle().cancel();

        assertThat(await(seen.get(0))).isSameAs(thrown);
        assertThat(await(seen.get(1))).isInstanceOf(TaskCancelledException.class);
        assertThatThrownBy(failing.handle().completion().toCompletableFuture()::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isSameAs(thrown);
    }

    @Test
    void cancellingADerivedStageDoesNotReachTheTask() {
        var task = held().startIn(domain(1, 0));
        var future = task.handle().completion().toCompletableFuture();

        assertThat(future.thenApply(Object::toString).cancel(true)).isTrue();
        assertThat(future.copy().complete("mine")).isTrue();
        task.release();

        assertThat(resultOf(task.handle())).isEqualTo("done");
    }

    @Test
    void terminationAndShutdownCannotBeCompletedFromOutside() {
        var executor = executor(1, 0);
        var task = held().startIn(executor.domain("db"));
        List<Supplier<CompletionStage<?>>> stages = List.of(task.handle()::termination, executor::shutdown);

        for (var stage : stages) {
            List<Consumer<CompletableFuture<?>>> attempts = List.of(
                    future -> future.complete(null),
                    future -> future.completeExceptionally(new IOException()),
                    future -> future.completeAsync(() -> null, Runnable::run),
                    future -> future.cancel(true),
                    future -> future.obtrudeValue(null));
            for (var attempt : attempts) {
                var refusal = catchThrowable(() -> attempt.accept(stage.get().toCompletableFuture()));
                assertThat(refusal)
                        .matches(thrown -> thrown == null || thrown instanceof UnsupportedOperationException);
                assertThat(stage.get()).isNotDone();
            }
        }

        task.finish();
        assertThat(resultOf(task.handle())).isEqualTo("done");
        assertThat(await(executor.shutdown())).isNotNull();
    }

    @Test
    void aStageThatIsAddedAfterAJoinSeesTheValueAtOnce() {
        var domain = domain(1, 0);
        for (int i = 0; i < 3_000; i++) {
            var future = domain.submit(() -> "value").completion().toCompletableFuture();
            var unused = future.whenComplete((value, failure) -> {});

            future.join();

            assertThat(future.thenApply(value -> value).getNow("ABSENT")).isEqualTo("value");
        }
    }

    @Test
    void aCancelThatIsAimedAtTheDeadlineLeavesTheFutureDone() {
        var domain = domain(1, 1_000);
        held().startIn(domain);
        for (int i = 0; i < 1_000; i++) {
            long aim = System.nanoTime() + 200_000 + 200L * i;
            var task = domain.submit(() -> "never", within(ofNanos(200_000)));
            var unused = task.completion().whenComplete((value, failure) -> {});
            while (System.nanoTime() - aim < 0) {
                Thread.onSpinWait();
            }

            task.cancel();

            assertThat(task.completion().toCompletableFuture().isDone())
                    .as("done in round %d", i)
                    .isTrue();
        }
    }

    @Test
    void whoeverCancelsAHandleRunsItsCallbacksAsWithAnyFuture() {
        var task = held().startIn(domain(1, 0)).handle();
        var callback = task.completion().handle((result, failure) -> Thread.currentThread());

        task.cancel();

        assertThat(callback).isCompletedWithValue(Thread.currentThread());
    }

    /** A JAR that was shaded has lost its classes for Java 21, as this one does by the option. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "a future has no state()")
    void theNewerMethodsOfAFutureAgreeWithTheOlder(boolean multiRelease) throws Exception {
        runInChildJvm(List.of("-Djdk.util.jar.enableMultiRelease=" + multiRelease), FutureStates.class);
    }

    /** Applies an action to a running task's future, checks that the task was cancelled, and returns the future. */
    private CompletableFuture<Object> cancelsTheTask(Consumer<CompletableFuture<Object>> action) {
        var domain = domain(1, 0);
        var disposed = new ConcurrentLinkedQueue<>();
        var task = stubborn().startIn(domain, disposingTo(disposed));

        action.accept(task.handle().completion().toCompletableFuture());

        await(task.interrupted());
        task.finish();
        failureOf(task.handle());
        assertThat(domain.stats().cancelled()).isOne();
        assertThat(disposed).containsExactly("done");
        return task.handle().completion().toCompletableFuture();
    }
}
