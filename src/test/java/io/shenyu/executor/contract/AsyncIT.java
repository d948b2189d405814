package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.cancellationOf;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.RunningTask;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool.ManagedBlocker;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;

/** An asynchronous call holds its slot, its bytes and its deadline, but no thread, until its stage has ended. */
class AsyncIT extends Contract {
    private final CompletableFuture<Object> reply = new CompletableFuture<>();

    @Test
    void holdsItsSlotAndBytesUntilTheReply() {
        var domain = domain(1, 1);
        var call = awaiting(domain, () -> reply, TaskOptions.defaults().withRetainedBytes(7));
        var next = domain.submit(() -> "next");

        staysIncomplete(next.completion());
        assertThat(domain.stats()).returns(7L, DomainStats::retainedBytes).returns(0L, DomainStats::succeeded);
        reply.complete("reply");

        assertThat(resultOf(call)).isEqualTo("reply");
        assertThat(resultOf(next)).isEqualTo("next");
        awaitTermination(call);
    }

    @Test
    void endsAsItsStageOrItsStartDoes() {
        var domain = domain(4, 0);
        var failure = new IOException();
        var derived = awaiting(domain, () -> reply.thenApply(value -> value), TaskOptions.defaults());
        reply.completeExceptionally(failure);

        assertThat(failureOf(derived)).isSameAs(failure);
        assertThat(failureOf(domain.submitAsync(() -> {
                    throw failure;
                })))
                .isSameAs(failure);
        assertThat(failureOf(domain.submitAsync(() -> null))).hasMessageContaining("must return a stage");
        assertThat(resultOf(domain.submitAsync(() -> CompletableFuture.completedStage("now"))))
                .isEqualTo("now");
        assertThat(domain.stats()).returns(3L, DomainStats::failed).returns(1L, DomainStats::succeeded);
    }

    @Test
    void whenCutOffItKeepsItsSlotAndItsStageAndDisposesOfTheLateValue() {
        var domain = domain(1, 1);
        var disposed = new CopyOnWriteArrayList<>();
        var call = awaiting(domain, () -> reply, disposingTo(disposed));
        var next = domain.submit(() -> "next");

        call.cancel();

        cancellationOf(call);
        staysIncomplete(reply);
        staysIncomplete(call.termination());
        assertThat(domain.stats().runningAfterCancellation()).isOne();
        assertThat(domain.runningTasks()).singleElement().returns(true, RunningTask::isCancelled);
        reply.complete("late");
        awaitTermination(call);
        assertThat(disposed).containsExactly("late");
        assertThat(resultOf(next)).isEqualTo("next");
    }

    @Test
    void aHookStaysInForceAndCanEndTheStageAtTheDeadline() {
        withShortDeadline(deadline -> {
            log.clear();
            var stage = new CompletableFuture<Object>();
            var call = domain(1, 0)
                    .submitAsync(
                            () -> {
                                TaskContext.current().onCancel(() -> stage.cancel(false));
                                return stage;
                            },
                            within(deadline));

            if (!timeoutOf(call).started()) {
                ShortDeadline.stillAhead(call);
            }
            awaitTermination(call);
            assertThat(stage).isCancelled();
            assertThat(timeoutOf(call)).hasMessageContaining(AsyncIT.class.getName());
            assertThat(log.throwables()).isEmpty();
        });
    }

    @Test
    void aLateFailureIsLogged() {
        var call = awaiting(domain(1, 0), () -> reply, TaskOptions.defaults());
        var failure = new IOException();

        call.cancel();
        reply.completeExceptionally(failure);

        awaitTermination(call);
        assertThat(log.throwables()).containsExactly(failure);
    }

    @Test
    void theThreadThatRepliesRunsNoCallback() {
        var call = awaiting(domain(1, 0), () -> reply, TaskOptions.defaults());
        var callback =
                call.completion().thenApply(value -> Thread.currentThread().getName());

        reply.complete("reply");

        assertThat(await(callback)).startsWith("shenyu-blocking-delivery#");
    }

    @Test
    void aThreadThatWaitsForTheHandleNeedsNoDeliveryThread() {
        var domain = domain(64, 0);
        blockDeliveryThreads(domain);

        List<ThrowingConsumer<CompletableFuture<Object>>> waits =
                List.of(CompletableFuture::join, CompletableFuture::get, future -> future.get(1, HOURS));
        for (var wait : waits) {
            for (boolean beforeReply : List.of(true, false)) {
                var own = new CompletableFuture<Object>();
                var call = awaiting(domain, () -> own, TaskOptions.defaults());
                var future = call.completion().toCompletableFuture();
                if (!beforeReply) {
                    own.complete("reply");
                }
                var waited = parkedOrDone(() -> wait.accept(future));
                own.complete("reply");

                await(waited);
                assertThat(future).isCompletedWithValue("reply");
            }
        }
    }

    @Test
    void aThreadThatWaitsLeavesCallbacksToADeliveryThread() {
        var domain = domain(64, 0);
        var others = blockDeliveryThreads(domain);
        var future = awaiting(domain, () -> reply, TaskOptions.defaults())
                .completion()
                .toCompletableFuture();
        reply.complete("reply");
        var callback = future.thenApply(value -> Thread.currentThread().getName());

        assertThatThrownBy(() -> future.get(1, MILLISECONDS)).isInstanceOf(TimeoutException.class);

        others.open();
        assertThat(await(callback)).startsWith("shenyu-blocking-delivery#");
    }

    @Test
    void aWaitThatRunsOutBehindANewerCallbackStillGetsTheReply() {
        withShortDeadline(patience -> {
            var own = new CompletableFuture<Object>();
            var future = awaiting(domain(1, 0), () -> own, TaskOptions.defaults())
                    .completion()
                    .toCompletableFuture();
            long start = System.nanoTime();
            ThrowingConsumer<CompletableFuture<Object>> wait = it -> it.get(patience.toMillis(), MILLISECONDS);
            var waited = parkedOrDone(() -> wait.accept(future));
            var callback = gate();
            future.thenRun(callback::pass);

            own.complete("reply");

            callback.awaitArrivals(1);
            ShortDeadline.missedIf(System.nanoTime() - start >= patience.toNanos());
            await(waited);
        });
    }

    @Test
    void aThreadThatWaitsAgainIsNotHeldUpByACallbackThatWasAddedMeanwhile() {
        var future = awaiting(domain(1, 0), () -> reply, TaskOptions.defaults())
                .completion()
                .toCompletableFuture();
        assertThatThrownBy(() -> future.get(1, MILLISECONDS)).isInstanceOf(TimeoutException.class);
        var callback = gate();
        var runner = new CompletableFuture<String>();
        future.thenRun(() -> {
            runner.complete(Thread.currentThread().getName());
            callback.pass();
        });
        var waited = parkedOrDone(future::join);

        reply.complete("reply");

        if (!await(runner).equals("background")) { // as in the JDK, the woken thread may get to the callback first
            await(waited);
        }
    }

    /** Returns the gate that holds them all. The domain needs 64 slots. */
    private Gate blockDeliveryThreads(Domain domain) {
        var callbacks = gate();
        var others = new CompletableFuture<Object>();
        for (int i = 0; i < 64; i++) {
            awaiting(domain, () -> others, TaskOptions.defaults()).completion().thenRun(callbacks::pass);
        }
        others.complete("other");
        callbacks.awaitArrivals(64);
        return callbacks;
    }

    private static CompletableFuture<Void> parkedOrDone(Runnable wait) {
        var thread = new CompletableFuture<Thread>();
        var done = inBackground(() -> {
            thread.complete(Thread.currentThread());
            wait.run();
        });
        eventually(() -> assertThat(done.isDone() || LockSupport.getBlocker(await(thread)) instanceof ManagedBlocker)
                .isTrue());
        return done;
    }

    @Test
    void aShutdownWaitsForTheReply() {
        var executor = executor(1, 0);
        var call = awaiting(executor.domain("db"), () -> reply, TaskOptions.defaults());

        var report = executor.shutdown();

        staysIncomplete(report);
        reply.complete("reply");
        assertThat(await(report).stillRunning()).isEmpty();
        assertThat(resultOf(call)).isEqualTo("reply");
    }

    @Test
    void whatItsStartHeldIsLetGo() {
        var references = new ArrayList<Reference<?>>();
        var call = awaiting(domain(1, 0), holding(references), TaskOptions.defaults());

        Jvm.awaitCollected(references);

        reply.complete("reply");
        assertThat(resultOf(call)).isEqualTo("reply");
    }

    private Callable<CompletionStage<Object>> holding(List<Reference<?>> references) {
        var body = new StringBuilder("body");
        references.add(new WeakReference<>(body));
        return () -> body.isEmpty() ? null : reply;
    }

    @Test
    void aHundredThousandInFlightHoldNoThreadAndUnder300BytesEach() {
        int calls = 100_000;
        var domain = domain(calls, 0);
        var replies =
                Stream.generate(CompletableFuture<Object>::new).limit(calls).toList();
        long before = Jvm.liveHeapBytes();

        replies.forEach(stage -> domain.submitAsync(() -> stage));

        eventually(() -> assertThat(replies).allMatch(stage -> stage.getNumberOfDependents() == 1));
        eventually(() -> assertThat(domain.runningTasks()).hasSize(calls).allMatch(AsyncIT::hasNoThread));
        assertThat((Jvm.liveHeapBytes() - before) / calls).as("bytes a call").isLessThan(300);
        replies.forEach(stage -> stage.complete("reply"));
        assertThat(domain.stats().succeeded()).isEqualTo(calls);
    }

    @Test
    void aReplyThatRacesACancelIsDeliveredOrDisposedOfAndNeverBoth() {
        var domain = domain(8, 0);
        var replier = Executors.newSingleThreadExecutor();
        for (int i = 0; i < 5_000; i++) {
            var disposed = new CopyOnWriteArrayList<>();
            var started = new CountDownLatch(1);
            TaskHandle<Object> call = domain.submitAsync(
                    () -> {
                        started.countDown();
                        return CompletableFuture.supplyAsync(() -> "reply", replier);
                    },
                    disposingTo(disposed));
            assertThatCode(started::await).doesNotThrowAnyException();

            call.cancel();

            awaitTermination(call);
            assertThat(disposed).hasSize(failureOf(call) == null ? 0 : 1);
        }
        replier.shutdown();
    }

    /** Submits the call, and waits until its worker has left it. */
    private static TaskHandle<Object> awaiting(
            Domain domain, Callable<? extends CompletionStage<?>> start, TaskOptions<Object> options) {
        var worker = new CompletableFuture<Thread>();
        TaskHandle<Object> call = domain.submitAsync(
                () -> {
                    worker.complete(Thread.currentThread());
                    return start.call();
                },
                options);
        Thread thread = await(worker);
        eventually(() -> assertThat(domain.runningTasks()).isNotEmpty().allMatch(AsyncIT::hasNoThread));
        // A task shows no thread a moment before its worker is out of the race with the reply.
        eventually(() -> assertThat(thread.getState()).isNotEqualTo(Thread.State.RUNNABLE));
        return call;
    }

    private static boolean hasNoThread(RunningTask task) {
        return task.threadName().equals("(no thread)") && task.stackTrace().isEmpty();
    }
}
