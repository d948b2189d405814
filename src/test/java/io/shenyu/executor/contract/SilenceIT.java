package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.awaitTermination;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Nothing is lost in silence, and a timeout explains itself. */
class SilenceIT extends Contract {
    @Test
    void whatATaskThrowsAfterItsOutcomeReachesListenersAndTheLog() {
        for (Throwable late : List.of(new IOException("the rollback failed"), new OutOfMemoryError("a fake one"))) {
            byCancelAndByTimeout(cutoff -> {
                var executor = executor(1, 0);
                var events = Events.of(executor);
                var task = stubborn().then(throwing(late)).startIn(executor.domain("db"), cutoff.options());

                cutoff.strike(task.handle());
                failureOf(task.handle());
                task.finish();

                assertThat(events.completions.get(0).lateFailure()).isEmpty();
                eventually(() -> assertThat(events.terminations)
                        .singleElement()
                        .returns(Optional.of(late), TaskEvent::lateFailure));
                assertThat(log.throwables()).containsExactly(late);
            });
            closeAndAudit();
            log.clear();
        }
    }

    @Test
    void anEchoOfTheInterruptIsNotLoggedUnlessItCarriesMore() {
        var domain = domain(1, 0);
        var withRollback = new InterruptedException();
        withRollback.addSuppressed(new IOException("the rollback failed"));

        for (Throwable late : List.of(
                new InterruptedException(), new IllegalStateException(new InterruptedException()), withRollback)) {
            var task = stubborn().then(throwing(late)).startIn(domain);
            task.handle().cancel();
            await(task.interrupted());
            task.finish();
        }

        assertThat(log.throwables()).containsExactly(withRollback);
    }

    @Test
    void aFailedRollbackIsNotThrottledWithTheRoutineFailureThatCarriesIt() {
        var domain = domain(1, 0);
        var routine = new IOException("cancelled");
        var withRollback = new IOException("cancelled", new IllegalStateException());
        withRollback.getCause().addSuppressed(new TimeoutException("the rollback failed"));

        for (Throwable late : List.of(routine, withRollback)) {
            var task = stubborn().then(throwing(late)).startIn(domain);
            task.handle().cancel();
            task.finish();
        }

        assertThat(log.throwables()).containsExactly(routine, withRollback);
    }

    @Test
    void oneEntrySaysWhichTaskTimedOutAndWhereItHungBeforeAnyHookFreedIt() {
        withShortDeadline(deadline -> {
            var domain = domain(20, 0);
            var tasks = Stream.generate(() -> {
                        var task = held();
                        return task.onCancel(task::release)
                                .startIn(domain, within(deadline).withName("load\r\norders"));
                    })
                    .limit(20)
                    .toList();

            tasks.forEach(task -> awaitTermination(task.handle()));

            eventually(() -> assertThat(log.warnings())
                    .singleElement(STRING)
                    .startsWith("Task 'load??orders' in domain 'db' timed out")
                    .contains("queued for", "ran for", "CountDownLatch.await", "Held.call"));
        });
    }

    @Test
    void aTaskIsNamedAfterItsOwnCodeInsideAnyPropagator() {
        var domain = build(builder().addPropagator(task -> task).domain("db", limits(1, 1)))
                .domain("db");
        held().startIn(domain);

        assertThat(timeoutOf(domain.submit(held(), within(Duration.ofMillis(1)))))
                .hasMessageContaining("'" + Held.class.getName() + "'");
    }

    @Test
    void aSlotThatAHookHoldsIsListedWithThatHook() {
        var domain = domain(1, 0);
        var hook = gate();
        var task = stubborn().onCancel(hook::pass).startIn(domain);
        task.handle().cancel();
        hook.awaitArrivals(1);

        task.release();

        eventually(() -> assertThat(domain.runningTasks()).singleElement().satisfies(running -> {
            assertThat(running.isCancelled()).isTrue();
            assertThat(running.stackTrace())
                    .anyMatch(frame -> frame.getClassName().equals(Gate.class.getName()));
        }));
    }

    @Test
    void theTimeLeftToATaskOfAViewFitsASocketsTimeout() throws Exception {
        var view = domain(1, 0).newExecutorService();

        assertThat(view.submit(() -> (int) TaskContext.current().remaining().toMillis())
                        .get())
                .isEqualTo(Integer.MAX_VALUE);
    }
}
