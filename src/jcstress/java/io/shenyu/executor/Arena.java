package io.shenyu.executor;

import io.shenyu.executor.internal.Timer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A real domain with one slot and one ready task. The actors are its only threads: they play the worker and the timer,
 * and whoever posts a notification, hook or interrupt runs it.
 */
final class Arena implements Timer {
    final AtomicInteger runs = new AtomicInteger();
    final AtomicInteger disposals = new AtomicInteger();
    final BoundedDomain domain;
    final Task<String> task;

    private volatile long now;
    private volatile Runnable deadlineAlarm = () -> {};

    Arena() {
        this(false); // the harness's own threads must not be interrupted
    }

    Arena(boolean interrupt) {
        domain = new BoundedDomain(
                new Domain.Builder("arena")
                        .maxConcurrency(1)
                        .taskTimeout(Duration.ofNanos(1))
                        .interruptOnCancel(interrupt)
                        .settings(),
                ExecutionMode.VIRTUAL,
                new WorkerThreads.Alike(worker -> {}),
                new Services(this, Runnable::run, new Listeners(), List.of()));
        task = domain.submit(
                () -> {
                    runs.incrementAndGet();
                    return "value";
                },
                TaskOptions.defaults().<String>withDisposer(late -> disposals.incrementAndGet()));
    }

    void work() {
        new Worker(domain, null).run();
    }

    void passDeadline() {
        now = 1;
        deadlineAlarm.run();
    }

    /** Describes the end state, in which the handle, the counters and the slot must all agree. */
    String summary() {
        DomainStats stats = domain.stats();
        String handle = task.handle((value, failure) -> failure == null
                        ? "SUCCEEDED"
                        : failure instanceof TaskTimeoutException timeout
                                ? (timeout.started() == (runs.get() == 1) ? "TIMED_OUT" : "WRONG_START")
                                : "CANCELLED")
                .getNow("UNDECIDED");
        long counted = switch (handle) {
            case "SUCCEEDED" -> stats.succeeded();
            case "TIMED_OUT" -> stats.timedOut();
            default -> stats.cancelled();
        };
        boolean exact = counted == 1
                && stats.succeeded() + stats.timedOut() + stats.cancelled() == 1
                && stats.active() == 0
                && stats.runningAfterCancellation() == 0
                && task.termination().toCompletableFuture().isDone();
        return exact ? handle + " runs=" + runs + " disposals=" + disposals : handle + " " + stats;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public Alarm at(long time, Runnable action) {
        if (time == 1) {
            deadlineAlarm = action;
        }
        return () -> {};
    }
}
