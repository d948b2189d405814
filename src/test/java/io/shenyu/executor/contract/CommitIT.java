package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.cancellationOf;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.staysIncomplete;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A commit is never hidden behind a timeout. */
class CommitIT extends Contract {
    @Test
    void aCancelledTaskMayNotCommit() {
        byCancelAndByTimeout(cutoff -> {
            var task = stubborn().startIn(domain(1, 0), cutoff.options());

            cutoff.strike(task.handle());

            assertThat(failureOf(task.handle())).hasMessageNotContaining("committed");
            assertThat(task.context().tryCommit()).isFalse();
        });
    }

    @Test
    void onlyTheFirstCommitMovesTheDeadlineOn() {
        var context = held().startIn(domain(1, 0)).context();

        assertThat(context.tryCommit()).isTrue();
        assertThat(context.tryCommit()).isTrue();

        assertThat(context.remaining()).isBetween(NEVER, NEVER.multipliedBy(2));
    }

    @Test
    void aCommitThatOutlastsBothTimeoutsSaysSoAndIsStopped() {
        withShortDeadline(deadline -> {
            long start = System.nanoTime();
            var task = held().startIn(domain(1, 0), within(deadline));
            ShortDeadline.missedIf(!task.context().tryCommit());

            assertThat(timeoutOf(task.handle()).committed()).isTrue();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(deadline.multipliedBy(2));
            await(task.interrupted());
        });
    }

    @Test
    void aCancelAfterTheCommitCompletesTheHandleAndLeavesTheTaskInPeace() {
        var hook = new CompletableFuture<Void>();
        var task = held().onCancel(() -> hook.complete(null)).startIn(domain(1, 0));
        task.context().tryCommit();

        task.handle().cancel();

        assertThat(cancellationOf(task.handle()).committed()).isTrue();
        task.context().onCancel(() -> hook.complete(null)).close();
        staysIncomplete(CompletableFuture.anyOf(hook, task.interrupted()));
        assertThat(task.context().tryCommit()).as("a second transaction").isFalse();
        task.finish();
        assertThat(hook).isNotDone();
    }

    @Test
    void thatPeaceEndsAtTheLaterDeadline() {
        withShortDeadline(deadline -> {
            long start = System.nanoTime();
            var hook = new CompletableFuture<Long>();
            var task = held().onCancel(() -> hook.complete(System.nanoTime())).startIn(domain(1, 0), within(deadline));
            ShortDeadline.missedIf(!task.context().tryCommit());

            task.handle().cancel();

            assertThat(Duration.ofNanos(await(hook) - start)).isGreaterThanOrEqualTo(deadline.multipliedBy(2));
            await(task.interrupted());
        });
    }

    @Test
    void aTaskWithNoDeadlineIsLeftInPeaceForItsDomainsTimeout() {
        var task = held();
        var future = domain(1, 0, settings -> settings.taskTimeout(Duration.ofMillis(20)))
                .newExecutorService()
                .submit(task);
        await(task.started());
        task.context().tryCommit();

        future.cancel(true);

        await(task.interrupted());
    }

    @Test
    void aCommitThatOutlivesTheShutdownIsStillStopped() {
        var executor = build(builder().shutdownGracePeriod(Duration.ZERO).domain("db", limits(1, 0)));
        var task = held().startIn(executor.domain("db"), within(Duration.ofMillis(1_300)));
        task.context().tryCommit();

        executor.close();

        await(task.interrupted());
    }

    @Test
    void aChildsCommitCountsForEveryTaskThatWaitsForItAlsoThroughAFanOut() {
        var domain = domain(3, 0);
        var child = held();
        var middle = new CompletableFuture<TaskContext>();
        var top = new CompletableFuture<TaskContext>();
        var task = domain.submit(() -> {
            top.complete(TaskContext.current());
            return domain.submit(() -> {
                        middle.complete(TaskContext.current());
                        return TaskHandle.all(List.of(domain.submit(child)))
                                .completion()
                                .toCompletableFuture()
                                .join();
                    })
                    .completion()
                    .toCompletableFuture()
                    .get();
        });
        await(child.started());

        assertThat(child.context().tryCommit()).isTrue();

        eventually(
                () -> assertThat(List.of(await(top).remaining(), await(middle).remaining()))
                        .allMatch(left -> left.compareTo(NEVER) > 0));
        task.cancel();
        assertThat(cancellationOf(task).committed()).isTrue();
        staysIncomplete(child.interrupted());
    }

    @Test
    void aChildMayNotCommitOnceAWaitingParentIsCancelledEvenIfItsHookIsHeldUp() {
        var domain = domain(2, 0);
        var earlierHook = gate();
        var child = stubborn();
        var waiter = new CompletableFuture<Thread>();
        var parent = domain.submit(() -> {
            TaskContext.current().onCancel(earlierHook::pass);
            var future = domain.submit(child).completion().toCompletableFuture();
            waiter.complete(Thread.currentThread());
            return future.join();
        });
        await(child.started());
        eventually(() -> assertThat(await(waiter).getState()).isEqualTo(Thread.State.WAITING));

        parent.cancel();

        assertThat(child.context().tryCommit()).isFalse();
        assertThat(child.context().isCancelled()).isTrue();
        assertThat(cancellationOf(parent).committed()).isFalse();
    }
}
