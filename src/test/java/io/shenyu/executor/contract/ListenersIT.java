package io.shenyu.executor.contract;

import static io.shenyu.executor.TaskEvent.Outcome.CANCELLED;
import static io.shenyu.executor.TaskEvent.Outcome.FAILED;
import static io.shenyu.executor.TaskEvent.Outcome.REJECTED;
import static io.shenyu.executor.TaskEvent.Outcome.SUCCEEDED;
import static io.shenyu.executor.TaskEvent.Outcome.TIMED_OUT;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.eventually;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.staysTrue;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskListener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** Clause 18, Listeners. {@link EnforcementIT} checks that they run off the timer. */
class ListenersIT extends Contract {

    @Test
    void eachOutcomeIsReportedOnceWithItsFailure() {
        var executor = executor(1, 1);
        var domain = executor.domain("db");
        var events = Events.of(executor);
        resultOf(domain.submit(() -> "done"));
        var failed = failureOf(domain.submit(throwing(new IOException())));
        var running = held().startIn(domain);
        var timedOut = timeoutOf(domain.submit(held(), within(Duration.ofMillis(5))));
        var queued = domain.submit(held());
        var rejected = rejectionOf(domain.submit(held()));
        queued.cancel();
        running.handle().cancel();

        eventually(() -> assertThat(events.terminations).hasSize(6));
        executor.close();

        for (var received : List.of(events.completions, events.terminations)) {
            assertThat(received)
                    .map(
                            TaskEvent::domain,
                            TaskEvent::outcome,
                            TaskEvent::started,
                            event -> event.failure().orElse(null))
                    .containsExactlyInAnyOrder(
                            tuple("db", SUCCEEDED, true, null),
                            tuple("db", FAILED, true, failed),
                            tuple("db", TIMED_OUT, false, timedOut),
                            tuple("db", REJECTED, false, rejected),
                            tuple("db", CANCELLED, false, failureOf(queued)),
                            tuple("db", CANCELLED, true, failureOf(running.handle())));
        }
        assertThat(events.shutdowns).containsExactly(await(executor.shutdown()));
    }

    @Test
    void completionPrecedesTerminationForEveryTaskEvenWhenItsListenerIsSlow() {
        var executor = executor(1, 0);
        var slow = gate();
        executor.addListener(new TaskListener() {
            @Override
            public void onCompletion(TaskEvent event) {
                slow.pass();
            }
        });
        var events = Events.of(executor);
        var task = stubborn().startIn(executor.domain("db"));

        inBackground(task.handle()::cancel);
        slow.awaitArrivals(1);
        task.release();

        eventually(() -> assertLoad(executor.domain("db"), 0, 0));
        staysTrue(() -> assertThat(events.terminations).isEmpty());
        slow.open();
        eventually(() -> assertThat(events.terminations).hasSize(1));
        assertThat(events.completions).hasSize(1);
    }

    @Test
    void noEventIsLostOrRepeatedUnderRaces() {
        var executor = executor(2, 4);
        var events = new AtomicInteger();
        executor.addListener(Events.onEach(events::incrementAndGet));

        for (int i = 0; i < 2_000; i++) {
            executor.submit("db", () -> "racing", Duration.ofNanos(50L * i));
            executor.submit("db", () -> "racing").cancel();
        }
        executor.close();

        eventually(() -> assertThat(events).hasValue(2 * 4_000));
    }

    @Test
    void eventsTellTheWaitFromTheExecutionAndCountTimeAfterACancel() throws Exception {
        var executor = executor(1, 1);
        var first = held().startIn(executor.domain("db"));
        var task = stubborn().submitTo(executor.domain("db"));
        var events = Events.of(executor);
        var pause = Duration.ofMillis(10);

        Thread.sleep(11);
        first.finish();
        await(task.started());
        Thread.sleep(11);
        task.handle().cancel();
        Thread.sleep(11);
        task.finish();

        var atCancel = only(CANCELLED, events.completions);
        var atTermination = only(CANCELLED, events.terminations);
        assertThat(atCancel.queueWait()).isGreaterThan(pause).isEqualTo(atTermination.queueWait());
        assertThat(atCancel.executionTime()).isGreaterThan(pause);
        assertThat(atTermination.executionTime())
                .isGreaterThan(atCancel.executionTime().plus(pause));
    }

    @Test
    void listenersRunOutsideLocks() {
        var executor = executor(1, 0);
        var domain = executor.domain("db");
        var reads = new AtomicInteger();
        executor.addListener(Events.onEach(() -> await(inBackground(() -> {
            domain.resize(1, domain.stats().pending());
            reads.incrementAndGet();
        }))));

        var running = held().startIn(domain);
        rejectionOf(domain.submit(held()));
        running.finish();

        eventually(() -> assertThat(reads).hasValue(4));
    }

    @Test
    void aListenerThatThrowsIsLoggedAndHarmsNothing() {
        var executor = executor(1, 0);
        var error = new AssertionError("from a listener");
        executor.addListener(Events.onEach(() -> {
            throw error;
        }));
        var events = Events.of(executor);

        assertThat(resultOf(executor.submit("db", () -> "done"))).isEqualTo("done");

        eventually(() -> assertThat(events.terminations).hasSize(1));
        assertThat(events.completions).hasSize(1);
        assertThat(log.throwables()).containsOnly(error);
    }

    @Test
    void closingARegistrationRemovesOnlyThatRegistration() {
        var executor = executor(1, 0);
        var events = Events.of(executor);
        var second = executor.addListener(events);

        second.close();
        second.close();
        resultOf(executor.submit("db", () -> "done"));

        assertThat(events.completions).hasSize(1);
    }

    @Test
    void withNoneRegisteredTheyCostNoAllocation() {
        var executor = executor(1, 1);
        var domain = executor.domain("db");
        held().startIn(domain);
        LongSupplier bytesPerTask = () -> {
            long before = Jvm.bytesAllocatedByThisThread();
            for (int i = 0; i < 1_000; i++) {
                domain.submit(() -> "queued").cancel();
            }
            return (Jvm.bytesAllocatedByThisThread() - before) / 1_000;
        };

        eventually(() -> {
            long before = bytesPerTask.getAsLong();
            try (var listening = executor.addListener(new TaskListener() {})) {
                assertThat(bytesPerTask.getAsLong()).as("with an event").isGreaterThan(before + 48);
            }
            assertThat(bytesPerTask.getAsLong())
                    .as("room for a task, its exception and the choice of its thread alone")
                    .isLessThan(Math.min(before + 16, 400));
        });
    }

    @Test
    void theEventOfACancelComesOnTheThreadOfTheCallbacksAndAheadOfThem() {
        var executor = executor(1, 1);
        var steps = new CopyOnWriteArrayList<List<Object>>();
        executor.addListener(new TaskListener() {
            @Override
            public void onCompletion(TaskEvent event) {
                steps.add(List.of("listener", Thread.currentThread()));
            }
        });
        var task = stubborn().startIn(executor.domain("db"));
        var unused = task.handle()
                .completion()
                .whenComplete((result, failure) -> steps.add(List.of("callback", Thread.currentThread())));

        task.handle().cancel();

        eventually(() -> assertThat(steps).hasSize(2));
        assertThat(steps).map(step -> step.get(0)).containsExactly("listener", "callback");
        assertThat(steps.get(0).get(1)).isSameAs(steps.get(1).get(1));
    }

    private static TaskEvent only(TaskEvent.Outcome outcome, List<TaskEvent> events) {
        eventually(() -> assertThat(events)
                .filteredOn(event -> event.outcome() == outcome)
                .hasSize(1));
        return events.stream()
                .filter(event -> event.outcome() == outcome)
                .findAny()
                .orElseThrow();
    }
}
