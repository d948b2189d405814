package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An inline call leaves its thread as it found it, also inside another task. */
class InlineThreadIT extends InlineContract {

    @Test
    void ourInterruptIsClearedEvenIfTheCodeRestoresIt() {
        byCancelAndByTimeout(cutoff -> {
            var code = stubborn().then(InlineThreadIT::interruptSelf);
            var caller = start(domain(1, 0), code, cutoff.options());
            cutoff.strike(code.context());
            await(code.interrupted());

            code.release();

            assertThat(caller.wasLeftInterrupted()).isFalse();
        });
    }

    @Test
    void anotherInterruptOutlastsACallThatSucceeds() {
        var caller = callInline(domain(1, 0), InlineThreadIT::interruptSelf);

        assertThat(caller.result()).isEqualTo("interrupted");
        assertThat(caller.wasLeftInterrupted()).isTrue();
    }

    @Test
    void anInterruptThatIsPendingReachesTheCodeAndOutlastsTheCall() throws Exception {
        var domain = domain(1, 0);
        Thread.currentThread().interrupt();

        boolean seen = domain.callInline(() -> Thread.currentThread().isInterrupted());

        assertThat(List.of(seen, Thread.interrupted())).containsExactly(true, true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anotherInterruptOutlastsACallThatIsCancelled(boolean interruptOnCancel) {
        var domain = domain(1, 0, settings -> settings.interruptOnCancel(interruptOnCancel));
        var caller = callInline(domain, () -> {
            Thread.currentThread().interrupt();
            var hooked = new CompletableFuture<Void>();
            TaskContext.current().onCancel(() -> hooked.complete(null));
            TaskContext.current().cancel();
            while (!hooked.isDone()) {
                Thread.onSpinWait(); // a wait would clear the flag meanwhile
            }
            spin(ofMillis(20)); // leaves time for our interrupt to come on top
            return "late";
        });

        assertThat(caller.failure()).isInstanceOf(TaskCancelledException.class);
        assertThat(caller.wasLeftInterrupted()).isTrue();
    }

    @Test
    void anInterruptThatWasHeldBackToTheEndNeverComes() {
        var domain = domain(1, 0);
        var inside = held();
        var outside = held();
        var unused = inBackground(() -> {
            var unusedInside = catchThrowable(() -> domain.callInline(() -> {
                try (var scope = TaskContext.current().deferInterrupt()) {
                    return inside.call();
                }
            }));
            var unusedOutside = catchThrowable(() -> domain.callInline(outside));
        });
        await(inside.started());
        inside.context().cancel();
        staysIncomplete(inside.interrupted());

        inside.release();

        await(outside.started());
        staysIncomplete(outside.interrupted());
    }

    @Test
    void noInterruptArrivesAfterACallThatRacedItsDeadline() {
        var domain = domain(1, 0);
        var random = new Random(1);
        for (int i = 0; i < 3_000; i++) {
            var timeout = ofNanos(random.nextInt(20_000, 100_000));
            var work = ofNanos(random.nextInt(300_000));

            Throwable failure =
                    catchThrowable(() -> domain.callInline(Executors.callable(() -> spin(work)), within(timeout)));
            spin(ofNanos(30_000));

            assertThat(Thread.interrupted()).as("interrupted after call %d", i).isFalse();
            assertThat(Outcomes.outcomeOf(failure)).isIn(Outcome.SUCCEEDED, Outcome.TIMED_OUT);
        }
        assertThat(domain.stats().succeeded() + domain.stats().timedOut()).isEqualTo(3_000);
    }

    @Test
    void theCodeSeesAndKeepsTheThreadsOwnState() {
        var domain = domain(1, 0);
        var local = new ThreadLocal<String>();
        var loader = new ClassLoader() {};
        Supplier<List<Object>> state = () -> List.of(
                local.get(),
                Thread.currentThread().getName(),
                Thread.currentThread().getContextClassLoader());

        await(inBackground(() -> {
            local.set("alice");
            Thread.currentThread().setContextClassLoader(loader);
            assertThat(catchThrowable(() -> domain.callInline(() -> {
                        assertThat(state.get()).containsExactly("alice", "background", loader);
                        local.set("bob");
                        Thread.currentThread().setName("renamed");
                        return null;
                    })))
                    .isNull();
            assertThat(state.get()).containsExactly("bob", "renamed", loader);
        }));
    }

    @Test
    void aNestedCallHasTheEarlierDeadlineAndGivesTheContextBack() throws Exception {
        var outer = domain(1, 0);
        var minute = Duration.ofMinutes(1);
        Callable<Duration> remaining = () -> TaskContext.current().remaining();
        for (var inner : List.of(outer, domain(1, 0))) {
            assertThat(outer.callInline(() -> inner.callInline(remaining), within(minute)))
                    .isLessThanOrEqualTo(minute);
            assertThat(outer.callInline(() -> inner.callInline(remaining, within(minute))))
                    .isLessThanOrEqualTo(minute);
            assertThat(outer.callInline(() -> {
                        inner.callInline(remaining, within(minute));
                        return remaining.call();
                    }))
                    .isGreaterThan(minute);
        }
    }

    @Test
    void aNestedCallThatTimesOutLeavesTheOuterTaskRunning() {
        var outer = domain(1, 0);
        for (var inner : List.of(outer, domain(1, 0))) {
            var caller = callInline(outer, () -> {
                assertThatThrownBy(() -> inner.callInline(held(), within(ofMillis(5))))
                        .isInstanceOf(TaskTimeoutException.class);
                return List.of(
                        Thread.currentThread().isInterrupted(),
                        TaskContext.current().isCancelled());
            });

            assertThat(caller.result()).isEqualTo(List.of(false, false));
        }
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aNestedCallCannotSwallowTheOuterTasksInterrupt(boolean sameDomain, boolean outerIsInline) {
        byCancelAndByTimeout(cutoff -> {
            var outer = domain(1, 0);
            var inner = sameDomain ? outer : domain(1, 0);
            var context = new CompletableFuture<TaskContext>();
            var innerFailure = new CompletableFuture<Throwable>();
            var hooked = new CompletableFuture<Void>();
            var nested = held().onCancel(() -> hooked.complete(null));
            var rest = held();
            Callable<Object> code = () -> {
                context.complete(TaskContext.current());
                innerFailure.complete(catchThrowable(() -> inner.callInline(nested)));
                return rest.call();
            };
            CompletableFuture<?> outcome = outerIsInline
                    ? callInline(outer, code, cutoff.options()).outcome()
                    : outer.submit(code, cutoff.options()).completion().toCompletableFuture();
            await(CompletableFuture.anyOf(nested.started(), outcome).exceptionally(failure -> null));
            ShortDeadline.missedIf(!nested.started().isDone());

            cutoff.strike(await(context));

            await(rest.interrupted());
            await(hooked);
            assertThat(await(innerFailure)).isInstanceOfAny(cutoff.exception(), TaskCancelledException.class);
            Throwable outerFailure = await(outcome.handle((result, failure) -> failure));
            assertThat(outerFailure).isInstanceOf(cutoff.exception());
        });
    }

    @Test
    void aScopeOfTheOuterTaskHoldsItsInterruptBackInsideANestedCall() {
        var domain = domain(1, 0);
        var context = new CompletableFuture<TaskContext>();
        var nested = held();
        var caller = callInline(domain, () -> {
                    context.complete(TaskContext.current());
                    try (var scope = TaskContext.current().deferInterrupt()) {
                        return domain.callInline(nested);
                    }
                })
                .reaching(nested.started());

        await(context).cancel();

        staysIncomplete(nested.interrupted());
        nested.release();
        assertThat(caller.failure()).isInstanceOf(TaskCancelledException.class);
        assertThat(caller.wasLeftInterrupted()).isFalse();
    }

    @Test
    void aTaskThatIsCancelledStartsNoNestedCall() {
        var outer = domain(1, 0, settings -> settings.interruptOnCancel(false));
        for (var inner : List.of(outer, domain(1, 0))) {
            var ran = new AtomicBoolean();

            var caller = callInline(outer, () -> {
                TaskContext.current().cancel();
                return inner.callInline(() -> ran.getAndSet(true));
            });

            assertThat(caller.failure()).isInstanceOf(TaskCancelledException.class);
            assertThat(ran).isFalse();
        }
    }

    @Test
    void cancellingTheOuterTaskFreesANestedCallThatWaitsForASlot() {
        var outer = domain(1, 0, settings -> settings.interruptOnCancel(false));
        var full = domain(1, 1);
        held().startIn(full);
        var task = outer.submit(() -> full.callInline(() -> "never"));
        eventually(() -> assertLoad(full, 1, 1));

        task.cancel();

        awaitTermination(task);
        assertLoad(full, 1, 0);
    }

    @Test
    void aNestedCallReusesTheSlotThatItsThreadHolds() throws Exception {
        var first = domain(1, 0);
        var second = domain(1, 0);
        Callable<List<Integer>> active =
                () -> List.of(first.stats().active(), second.stats().active());
        Callable<List<Integer>> thereAndBack = () -> second.callInline(() -> first.callInline(active));

        assertThat(first.callInline(() -> first.callInline(active))).containsExactly(1, 0);
        assertThat(first.callInline(thereAndBack)).containsExactly(1, 1);
        assertThat(first.call(thereAndBack)).containsExactly(1, 1);
        assertThat(first.callInline(() -> first.call(active))).containsExactly(1, 0);
    }

    @Test
    void theEndOfANestedCallDoesNotFreeTheSlotThatItReused() {
        var domain = domain(1, 1);
        var rest = held();
        callInline(domain, () -> domain.callInline(() -> rest).call()).reaching(rest.started());

        var queued = domain.submit(() -> "next");

        staysIncomplete(queued.completion());
        assertLoad(domain, 1, 1);
    }

    @Test
    void aNestedCallsCommitCountsForTheOuterTask() {
        var outer = domain(1, 0);
        for (var inner : List.of(outer, domain(1, 0))) {
            var caller = callInline(outer, () -> {
                inner.callInline(() -> TaskContext.current().tryCommit());
                TaskContext.current().cancel();
                return "late";
            });

            assertThat(assertInstanceOf(TaskCancelledException.class, caller.failure())
                            .committed())
                    .isTrue();
        }
    }

    @Test
    void aCancelReachesTheInnermostOfManyNestedCalls() {
        var domain = domain(1, 0);
        var context = new CompletableFuture<TaskContext>();
        var innermost = held();
        Callable<Object> nested = innermost;
        for (int depth = 0; depth < 200; depth++) {
            Callable<Object> inner = nested;
            nested = () -> {
                context.complete(TaskContext.current());
                return domain.callInline(inner);
            };
        }
        var caller = callInline(domain, nested).reaching(innermost.started());

        await(context).cancel();

        assertThat(caller.failure()).isInstanceOf(TaskCancelledException.class);
        assertThat(caller.wasLeftInterrupted()).isFalse();
    }

    private static Object interruptSelf() {
        Thread.currentThread().interrupt();
        return "interrupted";
    }

    private static void spin(Duration time) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < time.toNanos()) {
            Thread.onSpinWait();
        }
    }
}
