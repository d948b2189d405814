package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskRejectedException.Reason.CLOSED;
import static io.shenyu.executor.TaskRejectedException.Reason.QUEUE_FULL;
import static io.shenyu.executor.contract.Outcomes.PATIENCE;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.TaskRejectedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Clause 20, The {@code ExecutorService} view. {@link ExecutorServiceContractIT} holds it to the JDK's contract. */
class ExecutorServiceViewIT extends Contract {

    @Test
    void aViewHasItsOwnLifecycle() throws Exception {
        var domain = domain(2, 0);
        var view = domain.newExecutorService();
        var otherView = domain.newExecutorService();
        var direct = held().startIn(domain);

        view.shutdownNow();

        assertThat(view.awaitTermination(PATIENCE.toSeconds(), SECONDS)).isTrue();
        assertThat(otherView.isShutdown()).isFalse();
        assertThat(otherView.submit(() -> "done")).succeedsWithin(PATIENCE).isEqualTo("done");
        direct.release();
        assertThat(resultOf(direct.handle())).isEqualTo("done");
    }

    @Test
    void itsTasksShareTheDomainsSlotsAndQueueAndRejectionsAreThrown() {
        var domain = domain(1, 1);
        var view = domain.newExecutorService();

        view.submit(held());
        domain.submit(held());

        assertLoad(domain, 1, 1);
        assertRejects(view, QUEUE_FULL);
        assertThat(domain.stats().rejected()).isEqualTo(3);
    }

    @Test
    void aCancelledFutureLeavesTheQueueAtOnce() {
        var domain = domain(1, 1);
        held().startIn(domain);

        domain.newExecutorService().submit(held()).cancel(false);

        assertLoad(domain, 1, 0);
    }

    @Test
    void itsTasksHaveNoDeadline() {
        var domain = domain(1, 2, settings -> settings.taskTimeout(Duration.ofMillis(5)));
        var view = domain.newExecutorService();
        var task = held();
        var running = view.submit(task);
        var queued = CompletableFuture.supplyAsync(() -> "queued", view);

        timeoutOf(domain.submit(held()));
        task.release();

        assertThat(running).succeedsWithin(PATIENCE).isEqualTo("done");
        assertThat(await(queued)).isEqualTo("queued");
    }

    @Test
    void itsTasksGetThePropagatedContext() {
        var user = new ThreadLocal<String>();
        var view = viewUnder(ContextPropagator.of(user));
        user.set("alice");

        assertThat(await(CompletableFuture.supplyAsync(user::get, view))).isEqualTo("alice");
    }

    @Test
    void aBrokenPropagatorLeavesNoFutureWaitingForEver() {
        var thrown = new IllegalStateException();
        var submitted = gate();
        var view = viewUnder(task -> () -> {
            submitted.pass();
            throw thrown;
        });

        var future = view.submit(() -> "skipped");
        submitted.open();

        assertThat(future)
                .failsWithin(PATIENCE)
                .withThrowableOfType(ExecutionException.class)
                .withCause(thrown);
    }

    @Test
    void aWrapperThatThrowsAtOnceStillFailsTheFutureAndIsNoRejection() {
        var view = viewUnder(task -> () -> {
            throw new IllegalStateException();
        });

        for (int i = 0; i < 2_000; i++) {
            assertThat(view.submit(() -> "skipped"))
                    .failsWithin(PATIENCE)
                    .withThrowableOfType(ExecutionException.class);
        }
    }

    @Test
    void whatAnExecutedTaskThrowsIsLogged() {
        var domain = domain(1, 0);
        var thrown = new IllegalStateException();

        domain.newExecutorService().execute(() -> {
            throw thrown;
        });

        eventually(() -> assertThat(log.throwables()).containsExactly(thrown));
        eventually(() -> assertThat(domain.stats().failed()).isOne());
    }

    @Test
    void queuedTasksStillRunDuringTheExecutorsGracePeriod() {
        var executor = executor(1, 1);
        var view = executor.domain("db").newExecutorService();
        var running = held().startIn(executor.domain("db"));
        var queued = CompletableFuture.supplyAsync(() -> "queued", view);

        var shutdown = executor.shutdown();
        assertRejects(view, CLOSED);
        running.release();

        assertThat(await(queued)).isEqualTo("queued");
        assertThat(await(shutdown).stillRunning()).isEmpty();
        assertThat(log.warnings()).isEmpty();
    }

    @Test
    void tasksDroppedAfterTheGracePeriodAreLoggedAndTheirCallersReleased() {
        var executor = build(builder().shutdownGracePeriod(Duration.ZERO).domain("orders", limits(1, 3)));
        var domain = executor.domain("orders");
        var view = domain.newExecutorService();
        held().startIn(domain);
        var dropped = held();
        var future = view.submit(dropped);
        var callers = CompletableFuture.allOf(
                inBackground(() ->
                        assertThatCode(() -> view.invokeAll(List.of(dropped))).doesNotThrowAnyException()),
                inBackground(() -> assertThatThrownBy(() -> view.invokeAny(List.of(dropped)))
                        .isInstanceOf(ExecutionException.class)));
        eventually(() -> assertLoad(domain, 1, 3));

        executor.close();

        await(callers);
        eventually(() -> assertThat(future).isCancelled());
        assertThat(dropped.started()).isNotDone();
        assertThat(log.warnings()).isNotEmpty().allMatch(warning -> warning.contains("orders"));
    }

    @Test
    void aQueuedFutureThatIsRunByHandRunsOnce() throws Exception {
        var domain = domain(1, 1);
        var view = domain.newExecutorService();
        var holder = held().startIn(domain);
        var runs = new AtomicInteger();
        var future = view.submit(runs::incrementAndGet);

        ((Runnable) future).run();
        holder.finish();
        view.shutdown();

        assertThat(view.awaitTermination(PATIENCE.toSeconds(), SECONDS)).isTrue();
        assertThat(future.get()).isOne();
        assertThat(runs).hasValue(1);
    }

    @Test
    void itIsNotTerminatedWhileARunningTaskMayStillSubmitToIt() {
        var executor = executor(1, 1);
        var view = executor.domain("db").newExecutorService();
        var running = held().startIn(executor.domain("db"));

        var shutdown = executor.shutdown();

        assertThat(view.isShutdown()).isTrue();
        assertThat(view.isTerminated()).isFalse();
        running.release();
        await(shutdown);
        assertThat(view.isTerminated()).isTrue();
    }

    @Test
    void aFutureThatIsCancelledAsItsTaskStartsCountsAsNoSuccess() {
        var domain = domain(1, 1);
        var view = domain.newExecutorService();
        var runs = new AtomicInteger();
        for (int i = 0; i < 5_000; i++) {
            Future<?> future = view.submit(runs::incrementAndGet);
            CancelRace.dawdle();
            future.cancel(false);
            while (domain.stats().active() > 0) {
                LockSupport.parkNanos(1);
            }
        }
        assertThat(domain.stats().succeeded()).isEqualTo(runs.get());
    }

    private ExecutorService viewUnder(ContextPropagator propagator) {
        return build(builder().addPropagator(propagator).domain("db", limits(1, 0)))
                .domain("db")
                .newExecutorService();
    }

    private static void assertRejects(ExecutorService view, TaskRejectedException.Reason reason) {
        List<ThrowingCallable> calls = List.of(
                () -> view.execute(() -> {}),
                () -> view.submit(() -> 1),
                () -> CompletableFuture.supplyAsync(() -> 1, view));
        for (var call : calls) {
            assertThat(catchThrowableOfType(TaskRejectedException.class, call))
                    .returns(reason, TaskRejectedException::reason);
        }
    }
}
