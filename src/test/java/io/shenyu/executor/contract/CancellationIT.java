package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.cancellationOf;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskRejectedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Clause 4, Cancellation. {@link SocketsAndFilesIT} has it on real I/O. */
class CancellationIT extends Contract {

    /** How long a hook that hangs holds the interrupt back. */
    private static final Duration HOLD_BACK = Duration.ofMillis(250);

    @Test
    void theHandleCompletesAtOnceWhileSlotAndBytesStayCharged() {
        byCancelAndByTimeout(cutoff -> {
            var domain = domain(1, 1);
            var task = stubborn().startIn(domain, cutoff.options().withRetainedBytes(7));
            var next = held().submitTo(domain);

            cutoff.strike(task.handle());

            await(task.interrupted());
            staysIncomplete(next.started());
            assertLoad(domain, 1, 1);
            assertThat(domain.stats())
                    .returns(1, DomainStats::runningAfterCancellation)
                    .returns(7L, DomainStats::retainedBytes);
            task.release();
            await(next.started());
            assertThat(domain.stats())
                    .returns(0, DomainStats::runningAfterCancellation)
                    .returns(0L, DomainStats::retainedBytes);
        });
    }

    @Test
    void aCancelIsACancellationExceptionAndCountsOnce() {
        var domain = domain(1, 0);
        var task = stubborn().startIn(domain);

        task.handle().cancel();
        task.handle().cancel();

        assertThat(cancellationOf(task.handle()))
                .isInstanceOf(CancellationException.class)
                .returns("db", TaskCancelledException::domain)
                .returns(false, TaskCancelledException::byShutdown);
        assertThat(domain.stats().cancelled()).isOne();
    }

    @Test
    void theTaskCanSeeThatItWasCutOff() {
        byCancelAndByTimeout(cutoff -> {
            var task = stubborn().startIn(domain(1, 0), cutoff.options());
            var untouched = held().startIn(domain(1, 0));

            cutoff.strike(task.handle());

            assertThat(task.context().isCancelled()).isTrue();
            assertThat(untouched.context().isCancelled()).isFalse();
        });
    }

    @Test
    void aHookThatHangsHoldsTheInterruptBackOnlyBriefly() {
        var hanging = gate();
        var later = new CompletableFuture<Void>();
        var task = held().onCancel(hanging::pass)
                .onCancel(() -> later.complete(null))
                .startIn(domain(1, 0));
        var interruptedAt = task.interrupted().thenApply(interrupt -> System.nanoTime());

        long cancelledAt = System.nanoTime();
        task.handle().cancel();

        assertThat(Duration.ofNanos(await(interruptedAt) - cancelledAt)).isGreaterThanOrEqualTo(HOLD_BACK);
        hanging.awaitArrivals(1);
        await(later);
    }

    @Test
    void theInterruptFollowsTheHooks() {
        byCancelAndByTimeout(cutoff -> {
            long start = System.nanoTime();
            var hookEnded = new AtomicBoolean();
            var task = held().onCancel(() -> {
                Thread.sleep(10);
                hookEnded.set(true);
            });
            var inOrder = task.interrupted()
                    .thenApply(interrupt -> hookEnded.get() || System.nanoTime() - start >= HOLD_BACK.toNanos());

            cutoff.strike(task.startIn(domain(1, 0), cutoff.options()).handle());

            assertThat(await(inOrder))
                    .as("the hook had ended, or had had its time")
                    .isTrue();
        });
    }

    @Test
    void aDomainCanAskForHooksButNoInterrupt() {
        byCancelAndByTimeout(cutoff -> {
            var hook = new CompletableFuture<Void>();
            var domain = domain(1, 0, settings -> settings.interruptOnCancel(false));
            var task = held().onCancel(() -> hook.complete(null)).startIn(domain, cutoff.options());

            cutoff.strike(task.handle());

            await(hook);
            staysIncomplete(task.interrupted());
            assertLoad(domain, 1, 0);
        });
    }

    @Test
    void stuckTasksAreNeverReplacedAndTheRejectionCountsThem() {
        withShortDeadline(deadline -> {
            var domain = domain(2, 0);
            var stuck = List.of(
                    stubborn().startIn(domain, within(deadline)), stubborn().startIn(domain, within(deadline)));
            stuck.forEach(task -> timeoutOf(task.handle()));
            var ran = new AtomicInteger();

            for (int i = 0; i < 100; i++) {
                assertThat(rejectionOf(domain.submit(ran::incrementAndGet)))
                        .returns(QUEUE_FULL, TaskRejectedException::reason)
                        .hasMessageFindingMatch("2 [^,;]*(cancel|stuck|timed out)");
            }

            stuck.forEach(Held::finish);
            assertThat(ran).hasValue(0);
        });
    }

    @Test
    void aTasksContextCancelsItFromAnyThreadAsItsHandleDoes() {
        var domain = domain(2, 0);
        var hooked = new CompletableFuture<Thread>();
        var other =
                held().onCancel(() -> hooked.complete(Thread.currentThread())).startIn(domain);
        var rest = held();
        var own = domain.submit(() -> {
            TaskContext.current().cancel();
            return rest.call();
        });

        other.context().cancel();
        other.context().cancel();

        assertThat(List.of(cancellationOf(other.handle()), cancellationOf(own)))
                .noneMatch(TaskCancelledException::byShutdown);
        await(other.interrupted());
        await(rest.interrupted());
        assertThat(await(hooked)).isNotSameAs(Thread.currentThread());
        assertThat(domain.stats().cancelled()).isEqualTo(2);
    }

    @Test
    void theContextOfAFinishedTaskCancelsNothingNotEvenItsThreadsNextTask() {
        var domain = domain(1, 0);
        var finished = held().startIn(domain);
        finished.finish();
        var next = held().startIn(domain);

        finished.context().cancel();

        staysIncomplete(next.interrupted());
        assertThat(resultOf(finished.handle())).isEqualTo("done");
        assertThat(domain.stats().cancelled()).isZero();
    }

    @Test
    void theContextCancelsAnAsynchronousCallAndAViewsTask() {
        var domain = domain(2, 0);
        var reply = new CompletableFuture<Object>();
        var context = new CompletableFuture<TaskContext>();
        var call = domain.submitAsync(() -> {
            TaskContext.current().onCancel(() -> reply.cancel(false));
            context.complete(TaskContext.current());
            return reply;
        });
        var inView = held();
        Future<?> future = domain.newExecutorService().submit(inView);
        await(inView.started());

        await(context).cancel();
        inView.context().cancel();

        cancellationOf(call);
        awaitTermination(call);
        await(inView.interrupted());
        eventually(() -> assertThat(future).isDone());
    }
}
