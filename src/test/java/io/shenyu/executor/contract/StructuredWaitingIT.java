package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.cancellationOf;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** A task that is cut off takes with it the handles that it made and is waiting for, and no others. */
class StructuredWaitingIT extends Contract {
    private final CompletableFuture<Thread> waiter = new CompletableFuture<>();

    @Test
    void childrenEndWithAParentThatWaitsInAnyWay() {
        List<Wait> waits = List.of(Future::get, CompletableFuture::join, future -> future.get(1, TimeUnit.HOURS));
        for (Wait wait : waits) {
            byCancelAndByTimeout(cutoff -> {
                var domain = domain(3, 0);
                var grandchild = held();
                var parent = domain.submit(
                        () -> wait.on(futureOf(domain.submit(() -> wait.on(futureOf(domain.submit(grandchild)))))),
                        cutoff.options());
                await(CompletableFuture.anyOf(grandchild.started(), futureOf(parent))
                        .exceptionally(early -> null));

                cutoff.strike(parent);

                await(grandchild.interrupted());
                eventually(() -> assertLoad(domain, 0, 0));
                assertThat(log.throwables()).as("late failures").isEmpty();
            });
        }
    }

    @Test
    void soDoThoseOfAFanOutEvenWithoutInterrupts() {
        var domain = domain(2, 1, settings -> settings.interruptOnCancel(false));
        var running = held();
        var queued = held();
        var parent = domain.submit(() -> futureOf(TaskHandle.all(List.of(
                        running.submitTo(domain).handle(),
                        queued.submitTo(domain).handle())))
                .join());
        await(running.started());
        eventually(() -> assertLoad(domain, 2, 1));

        parent.cancel();

        awaitTermination(parent);
        cancellationOf(running.handle());
        cancellationOf(queued.handle());
    }

    @Test
    void aSharedHandleIsLeftAlone() {
        var domain = domain(2, 0);
        var shared = held().startIn(domain);

        assertOutlivesParent(domain, shared, () -> waitFor(futureOf(shared.handle())));
    }

    @Test
    void aChildBehindADerivedStageIsLeftAlone() {
        var domain = domain(2, 0);
        var child = held();

        assertOutlivesParent(
                domain,
                child,
                () -> waitFor(futureOf(child.submitTo(domain).handle()).thenApply(value -> value)));
    }

    @Test
    void aChildThatIsNoLongerWaitedForIsLeftAlone() {
        var domain = domain(2, 0);
        var child = held();

        assertOutlivesParent(domain, child, () -> {
            try {
                return futureOf(child.submitTo(domain).handle()).get(1, TimeUnit.MILLISECONDS);
            } catch (TimeoutException expected) {
                return waitFor(new CompletableFuture<>());
            }
        });
    }

    private void assertOutlivesParent(Domain domain, Held other, Callable<Object> parentsCode) {
        var parent = domain.submit(parentsCode);
        eventually(() -> assertThat(await(waiter).getState()).isEqualTo(Thread.State.WAITING));

        parent.cancel();
        awaitTermination(parent);

        other.release();
        assertThat(resultOf(other.handle())).isEqualTo("done");
    }

    private Object waitFor(Future<?> future) throws Exception {
        waiter.complete(Thread.currentThread());
        return future.get();
    }

    private static CompletableFuture<?> futureOf(TaskHandle<?> task) {
        return task.completion().toCompletableFuture();
    }

    private interface Wait {
        Object on(CompletableFuture<?> future) throws Exception;
    }
}
