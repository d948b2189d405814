package io.shenyu.executor.contract;

import static io.shenyu.executor.ExecutionMode.PLATFORM;
import static io.shenyu.executor.ExecutionMode.VIRTUAL;
import static io.shenyu.executor.TaskRejectedException.Reason.NO_THREAD;
import static io.shenyu.executor.contract.Outcomes.await;
import static io.shenyu.executor.contract.Outcomes.failureOf;
import static io.shenyu.executor.contract.Outcomes.inBackground;
import static io.shenyu.executor.contract.Outcomes.rejectionOf;
import static io.shenyu.executor.contract.Outcomes.resultOf;
import static io.shenyu.executor.contract.Outcomes.timeoutOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.shenyu.executor.Domain;
import io.shenyu.executor.Fallback;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.VirtualThreadSource;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** A domain's source of virtual threads. */
@EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "there are no virtual threads")
class ThreadSourceIT extends Contract {
    private static final VirtualThreadSource UNAVAILABLE = new VirtualThreadSource() {
        @Override
        public Optional<ThreadFactory> forCurrentThread() {
            throw new AssertionError("An unavailable source was asked for a thread");
        }

        @Override
        public Optional<String> unavailableReason() {
            return Optional.of("a flag is missing");
        }
    };

    private static final ThreadLocal<ThreadFactory> CHOICE = new ThreadLocal<>();

    @Test
    void aQueuedTaskGetsTheThreadThatWasChosenForItsSubmitterOnlyOnceItHasASlot() {
        var domain = sourced(1, 2);
        var first = held().startIn(domain);
        var made = new ConcurrentLinkedQueue<Thread>();
        var chosen = new CompletableFuture<TaskHandle<Thread>>();
        await(inBackground(() -> chosen.complete(submit(domain, recordingTo(made), Thread::currentThread))));
        var ordinary = domain.submit(Thread::currentThread);
        assertThat(made).isEmpty();

        first.release();

        assertThat(resultOf(ordinary).getName()).isEqualTo("shenyu-blocking-db-3");
        assertThat(resultOf(await(chosen)).getName()).isEqualTo("shenyu-blocking-db-2");
        assertThat(made).containsExactly(resultOf(await(chosen)));
    }

    @Test
    void threadsThatAreNeverScheduledHoldUpNoOtherTask() {
        var domain = sourced(1_001, 0);
        var gate = gate();
        var stuck = Stream.generate(() -> submit(domain, waitingAt(gate), () -> "late"))
                .limit(1_000)
                .toList();

        assertThat(resultOf(domain.submit(() -> "prompt"))).isEqualTo("prompt");

        gate.open();
        assertThat(stuck).map(Outcomes::resultOf).containsOnly("late");
    }

    @Test
    void aTaskWhoseThreadComesTooLateNeverRunsAndItsSuccessorIsNotStartedByTheTimer() {
        withShortDeadline(deadline -> {
            var domain = sourced(1, 1);
            var gate = gate();
            var late = held();
            CHOICE.set(waitingAt(gate));
            late.submitTo(domain, within(deadline));
            var starter = new CompletableFuture<String>();
            var next = submit(
                    domain,
                    worker -> {
                        starter.complete(Thread.currentThread().getName());
                        return Jvm.virtualThreads().newThread(worker);
                    },
                    () -> "next");
            ShortDeadline.stillAhead(late.handle());

            assertThat(timeoutOf(late.handle()).started()).isFalse();
            assertThat(resultOf(next)).isEqualTo("next");
            assertThat(await(starter)).doesNotStartWith(OwnedThreads.TIMER);
            gate.open();
            Outcomes.staysIncomplete(late.started());
        });
    }

    @Test
    void aFactoryThatGivesNoVirtualThreadRejectsItsOwnTasksAndNoOthers() {
        var domain = sourced(1, 1_001);
        assertThat(rejectionOf(submit(domain, Thread::new, () -> "platform")))
                .hasStackTraceContaining("virtual thread");
        var first = held().startIn(domain);
        var doomed = Stream.generate(() -> submit(domain, worker -> null, () -> "none"))
                .limit(1_000)
                .toList();
        var sound = domain.submit(() -> "sound");

        first.release();

        assertThat(resultOf(sound)).isEqualTo("sound");
        assertThat(doomed).map(task -> rejectionOf(task).reason()).containsOnly(NO_THREAD);
    }

    @Test
    void aTaskIsNotRejectedOnceItRunsOnAThreadThatItsFactoryShouldNotHaveStarted() {
        var running = held();
        var task = submit(
                sourced(1, 0),
                worker -> {
                    Thread thread = Jvm.virtualThreads().newThread(worker);
                    thread.start();
                    await(running.started());
                    return thread;
                },
                running);

        running.release();

        assertThat(resultOf(task)).isEqualTo("done");
    }

    @Test
    void aSourceThatThrowsFailsTheTask() {
        var fault = new IllegalStateException("broken");
        var domain = domain(
                1,
                0,
                settings -> settings.virtualThreads(() -> {
                    throw fault;
                }));

        assertThat(failureOf(domain.submit(() -> "never"))).isSameAs(fault);
    }

    @Test
    void anUnavailableSourceMovesOnlyItsOwnDomainToPlatformThreads() {
        var executor = build(builder()
                .fallback(Fallback.PLATFORM)
                .domain("db", domain -> domain.virtualThreads(UNAVAILABLE))
                .domain("cache", domain -> domain.mode(VIRTUAL)));

        assertThat(executor.domains()).map(Domain::mode).containsExactly(PLATFORM, VIRTUAL);
        assertThat(Jvm.kindOf(resultOf(executor.submit("db", Thread::currentThread))))
                .isEqualTo(PLATFORM);
        assertThat(executor.resolution().fallbackReason()).contains("a flag is missing");
        assertThat(log.warnings()).singleElement(STRING).contains("a flag is missing");
    }

    @Test
    void anUnavailableSourceFailsTheBuildIfTheFallbackSaysSo() {
        assertThatIllegalStateException()
                .isThrownBy(() -> domain(1, 0, settings -> settings.virtualThreads(UNAVAILABLE)))
                .withMessageContaining("a flag is missing");
    }

    @Test
    void platformModeDoesNotSilentlyDropASource() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> domain(
                        1, 0, settings -> settings.virtualThreads(UNAVAILABLE).mode(PLATFORM)))
                .withMessageContainingAll("PLATFORM", "virtualThreads");
    }

    private Domain sourced(int slots, int queue) {
        return domain(slots, queue, settings -> settings.virtualThreads(() -> Optional.ofNullable(CHOICE.get())));
    }

    private <T> TaskHandle<T> submit(Domain domain, ThreadFactory threads, Callable<T> code) {
        CHOICE.set(threads);
        try {
            return domain.submit(code);
        } finally {
            CHOICE.remove();
        }
    }

    private static ThreadFactory recordingTo(Queue<Thread> made) {
        return worker -> {
            Thread thread = Jvm.virtualThreads().newThread(worker);
            made.add(thread);
            return thread;
        };
    }

    /** To the executor, such a thread is one whose scheduler is stuck. */
    private static ThreadFactory waitingAt(Gate gate) {
        return worker -> Jvm.virtualThreads().newThread(() -> {
            gate.pass();
            worker.run();
        });
    }
}
