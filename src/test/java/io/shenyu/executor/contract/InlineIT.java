package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.CLOSED;
import static io.shenyu.executor.TaskRejectedException.Reason.MEMORY_LIMIT;
import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static io.shenyu.executor.TaskRejectedException.Reason.TOO_LATE;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static io.shenyu.executor.contract.Outcomes.staysTrue;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.RunningTask;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.TaskTimeoutException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An inline call is a task like any other, except that its caller runs it. {@link InlineThreadIT} has that thread. */
class InlineIT extends InlineContract {
    private static final TaskOptions<Object> DEFAULTS = TaskOptions.defaults();

    @Test
    void runsOnTheCallerAndReturnsOrThrowsWhatTheCodeDid() throws Exception {
        var domain = domain(1, 0);

        assertThat(domain.callInline(Thread::currentThread)).isSameAs(Thread.currentThread());
        assertThat(domain.<Object>callInline(() -> null)).isNull();
        assertThat(domain.callInline(() -> TaskContext.current().domain())).isEqualTo("db");
        for (Throwable own : List.of(
                new IOException(), new InterruptedException(), new CancellationException(), new AssertionError())) {
            assertThatThrownBy(() -> domain.callInline(throwing(own)))
                    .isSameAs(own)
                    .hasNoSuppressedExceptions();
        }

        assertThat(TaskContext.find()).isEmpty();
        assertThat(domain.stats()).returns(3L, DomainStats::succeeded).returns(4L, DomainStats::failed);
        assertThat(threads.names()).noneMatch(name -> name.startsWith("shenyu-blocking-db-"));
    }

    @Test
    void aNullArgumentIsNamed() {
        var domain = domain(1, 0);

        assertThatNullPointerException()
                .isThrownBy(() -> domain.callInline(null))
                .withMessageContaining("must not be null");
        assertThatNullPointerException()
                .isThrownBy(() -> domain.callInline(() -> 1, null))
                .withMessageContaining("options");
    }

    @Test
    void propagatorsLeaveItAlone() throws Exception {
        var wrapped = new AtomicInteger();
        var executor = build(builder().domain("db", limits(1, 0)).addPropagator(task -> {
            wrapped.incrementAndGet();
            return task;
        }));

        executor.domain("db").callInline(() -> "done");

        assertThat(wrapped).hasValue(0);
    }

    @Test
    void itHoldsASlotAndItsBytesAndIsListed() {
        var domain = domain(1, 1);
        var code = held();
        var caller = start(domain, code, DEFAULTS.withRetainedBytes(7));

        var queued = domain.submit(() -> "next");

        staysIncomplete(queued.completion());
        assertLoad(domain, 1, 1);
        assertThat(domain.stats().retainedBytes()).isEqualTo(7);
        assertThat(domain.runningTasks()).singleElement().returns("inline-caller", RunningTask::threadName);
        code.release();
        assertThat(caller.result()).isEqualTo("done");
        assertThat(resultOf(queued)).isEqualTo("next");
    }

    @Test
    void waitingCallersAndSubmittedTasksShareOneQueueInOrder() {
        var domain = domain(1, 10);
        var first = held().startIn(domain);
        var order = new ConcurrentLinkedQueue<Integer>();
        List<InlineCaller> callers = new ArrayList<>();
        for (int number : IntStream.range(0, 10).toArray()) {
            if (number % 3 == 1) {
                domain.submit(() -> order.add(number));
            } else {
                callers.add(enqueue(domain, () -> order.add(number) ? Thread.currentThread() : null, DEFAULTS));
            }
        }

        first.release();

        callers.forEach(caller -> assertThat(caller.result()).isSameAs(caller.thread));
        assertThat(order).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    }

    @Test
    void aRejectionIsThrownAndTheCodeNeverRuns() {
        var executor = build(builder().domain("db", limits(1, 0).andThen(db -> db.maxRetainedBytes(10))));
        var domain = executor.domain("db");
        var code = held();

        assertRejected(callInline(domain, code, DEFAULTS.withRetainedBytes(11)), MEMORY_LIMIT);
        var holder = held().startIn(domain);
        assertRejected(callInline(domain, code), QUEUE_FULL);
        domain.reconfigure(db -> db.maxPendingTasks(1).maxQueueWait(ofMillis(5)));
        assertRejected(callInline(domain, code), TOO_LATE);
        holder.finish();
        executor.close();
        assertRejected(callInline(domain, code), CLOSED);

        assertThat(code.started()).isNotDone();
        assertThat(domain.stats().rejected()).isEqualTo(4);
    }

    @Test
    void aCallerWhoseTimeRunsOutBeforeItsTurnNeverRunsTheCode() {
        var domain = domain(1, 1);
        var code = held();
        var noTime = callInline(domain, code, within(Duration.ZERO));
        noTime.failure();
        held().startIn(domain);

        for (var caller : List.of(noTime, callInline(domain, code, within(ofMillis(5))))) {
            assertThat(assertInstanceOf(TaskTimeoutException.class, caller.failure())
                            .started())
                    .isFalse();
            assertThat(caller.wasLeftInterrupted()).isFalse();
        }
        assertThat(code.started()).isNotDone();
        assertLoad(domain, 1, 0);
    }

    @Test
    void aWaitingCallerThatIsInterruptedLeavesTheQueue() {
        var domain = domain(1, 1);
        held().startIn(domain);
        var code = held();
        var caller = enqueue(domain, code, DEFAULTS);

        caller.thread.interrupt();

        assertThat(caller.failure()).isInstanceOf(InterruptedException.class);
        assertThat(code.started()).isNotDone();
        assertLoad(domain, 1, 0);
        assertThat(domain.stats().cancelled()).isOne();
    }

    @Test
    void growingTheDomainWakesWaitingCallers() {
        var domain = domain(1, 2);
        held().startIn(domain);
        var codes = List.of(held(), held());
        codes.forEach(code -> enqueue(domain, code, DEFAULTS));

        domain.resize(3, 0);

        codes.forEach(code -> await(code.started()));
    }

    @Test
    void keysHoldCallersBackAndEvictThem() {
        var domain = domain(2, 2, settings -> settings.maxConcurrencyPerKey(1));
        var flood = DEFAULTS.withKey("flood");
        var first = held();
        start(domain, first, flood);
        var second = enqueue(domain, () -> "second", flood);
        var third = enqueue(domain, () -> "third", flood);
        start(domain, held(), DEFAULTS.withKey("other"));

        var quiet = callInline(domain, () -> "quiet", DEFAULTS.withKey("quiet"));

        assertRejected(third, QUEUE_FULL);
        first.release();
        assertThat(List.of(second.result(), quiet.result())).containsExactly("second", "quiet");
    }

    @Test
    void hooksRunOnAnotherThreadAndThenTheCodeIsInterruptedAndItsExceptionIsTheCause() {
        byCancelAndByTimeout(cutoff -> {
            var hookThread = new CompletableFuture<Thread>();
            var code = held().onCancel(() -> hookThread.complete(Thread.currentThread()));
            var caller = start(domain(1, 0), code, cutoff.options());

            cutoff.strike(code.context());

            assertThat(caller.failure())
                    .isInstanceOf(cutoff.exception())
                    .hasCauseInstanceOf(InterruptedException.class);
            assertThat(hookThread.getNow(null)).isNotNull().isNotIn(caller.thread, Thread.currentThread());
            assertThat(caller.wasLeftInterrupted()).isFalse();
        });
    }

    @Test
    void itReturnsOnlyOnceTheCodeHasStoppedAndThrowsEvenIfThatReturnedAValue() {
        byCancelAndByTimeout(cutoff -> {
            var domain = domain(1, 0);
            var disposed = new ConcurrentLinkedQueue<>();
            var code = stubborn();
            var caller = start(domain, code, cutoff.options().withDisposer(disposed::add));

            cutoff.strike(code.context());
            await(code.interrupted());

            staysIncomplete(caller.outcome());
            assertThat(domain.stats())
                    .returns(1, DomainStats::active)
                    .returns(1, DomainStats::runningAfterCancellation);
            code.release();
            assertThat(caller.failure()).isInstanceOf(cutoff.exception());
            assertLoad(domain, 0, 0);
            eventually(() -> assertThat(disposed).containsExactly("done"));
        });
    }

    @Test
    void itDoesNotReturnWhileAHookCanStillHitWhatTheCallerUsesNext() {
        var hook = gate();
        var code = stubborn().onCancel(hook::pass);
        var caller = start(domain(1, 0), code, DEFAULTS);
        code.context().cancel();
        hook.awaitArrivals(1);

        code.release();

        staysIncomplete(caller.outcome());
        hook.open();
        assertThat(caller.failure()).isInstanceOf(TaskCancelledException.class);
    }

    @Test
    void codeThatEndsJustAfterItsDeadlineHasTimedOut() {
        withShortDeadline(deadline -> {
            var own = new IOException();
            var domain = domain(1, 0);
            var caller = callInline(
                    domain,
                    () -> {
                        long start = System.nanoTime();
                        while (System.nanoTime() - start <= deadline.toNanos()) {
                            Thread.onSpinWait();
                        }
                        throw own;
                    },
                    within(deadline));

            var timeout = assertInstanceOf(TaskTimeoutException.class, caller.failure());
            ShortDeadline.missedIf(!timeout.started());
            assertThat(timeout).cause().isSameAs(own);
            assertThat(domain.stats()).returns(1L, DomainStats::timedOut).returns(0L, DomainStats::failed);
        });
    }

    @Test
    void aCommitIsLeftInPeaceAndReported() {
        var code = held();
        var caller = start(domain(1, 0), code, DEFAULTS);
        assertThat(code.context().tryCommit()).isTrue();

        code.context().cancel();

        staysIncomplete(code.interrupted());
        code.release();
        assertThat(assertInstanceOf(TaskCancelledException.class, caller.failure())
                        .committed())
                .isTrue();
    }

    @Test
    void codeThatOverrunsByASecondIsReportedOnceWithWhereItIs() {
        withShortDeadline(deadline -> {
            var domain = domain(3, 0);
            Stream.generate(this::stubborn)
                    .limit(3)
                    .forEach(code -> start(domain, code, within(deadline).withName("load")));
            Supplier<List<String>> overruns = () -> log.warnings().stream()
                    .filter(warning -> warning.contains("has not stopped"))
                    .toList();

            eventually(() -> assertThat(overruns.get()).isNotEmpty());

            staysTrue(() -> assertThat(overruns.get())
                    .singleElement(STRING)
                    .contains("'load'", "'db'", "Held.call", "TaskContext.onCancel"));
        });
    }

    @Test
    void listenersHearEachOutcomeOnce() {
        var executor = executor(1, 0);
        var domain = executor.domain("db");
        var events = Events.of(executor);

        callInline(domain, () -> "done").result();
        callInline(domain, throwing(new IOException())).failure();
        callInline(domain, held(), within(ofMillis(5))).failure();
        var code = held();
        var cancelled = start(domain, code, DEFAULTS);
        callInline(domain, held()).failure();
        code.context().cancel();
        cancelled.failure();

        executor.close();
        eventually(() -> {
            assertThat(events.completions).map(TaskEvent::outcome).containsExactlyInAnyOrder(Outcome.values());
            assertThat(events.terminations).map(TaskEvent::outcome).containsExactlyInAnyOrder(Outcome.values());
        });
    }

    @Test
    void aShutdownWaitsForRunningAndWaitingCallers() {
        var executor = executor(1, 1);
        var code = held();
        var running = start(executor.domain("db"), code, DEFAULTS);
        var waiting = enqueue(executor.domain("db"), () -> "waited", DEFAULTS);

        var report = executor.shutdown();

        staysIncomplete(report);
        code.release();
        assertThat(List.of(running.result(), waiting.result())).containsExactly("done", "waited");
        assertThat(await(report).stillRunning()).isEmpty();
    }

    @Test
    void theEndOfTheGracePeriodCancelsThem() {
        var executor = build(builder().shutdownGracePeriod(Duration.ZERO).domain("db", limits(1, 1)));
        var running = start(executor.domain("db"), held(), DEFAULTS);
        var waiting = enqueue(executor.domain("db"), held(), DEFAULTS);

        executor.close();

        for (var caller : List.of(running, waiting)) {
            assertThat(assertInstanceOf(TaskCancelledException.class, caller.failure())
                            .byShutdown())
                    .isTrue();
            assertThat(caller.wasLeftInterrupted()).isFalse();
        }
    }

    @Test
    void closingTheExecutorFromInsideACallDoesNotWaitForThatCall() {
        var executor = build(builder().shutdownGracePeriod(NEVER).domain("db", limits(1, 0)));

        var caller = callInline(executor.domain("db"), Executors.callable(executor::close, "closed"));

        assertThat(caller.result()).isEqualTo("closed");
    }

    @Test
    void anOverloadedDomainShedsWaitingCallers() {
        var domain = domain(4, 1_000, settings -> settings.taskTimeout(ofMillis(50)));
        var clients = domain(1_000, 0);
        var shed = new CompletableFuture<Void>();
        Callable<Object> client = () -> {
            Throwable failure = catchThrowable(() -> domain.callInline(() -> {
                Thread.sleep(20);
                return "done";
            }));
            return failure instanceof TaskRejectedException rejection
                    && rejection.reason() == TOO_LATE
                    && shed.complete(null);
        };

        eventually(() -> {
            clients.submit(client);
            assertThat(shed).isDone();
        });
    }

    @Test
    void theDomainKeepsNothingOfAFinishedCall() throws Exception {
        var domain = domain(1, 0);

        Jvm.awaitCollected(List.of(new WeakReference<>(domain.callInline(Object::new))));
    }

    private static void assertRejected(InlineCaller caller, Reason reason) {
        assertThat(assertInstanceOf(TaskRejectedException.class, caller.failure())
                        .reason())
                .isEqualTo(reason);
    }
}
