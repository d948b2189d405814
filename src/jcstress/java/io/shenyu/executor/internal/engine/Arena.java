package io.shenyu.executor.internal.engine;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * A real domain with one slot and one ready task. The actors are its only threads: they play the worker and the timer,
 * and whoever posts a notification, hook or interrupt runs it.
 */
final class Arena implements Timer {
    private static final Logger LOG = Logger.getLogger("io.shenyu.executor");

    static {
        LOG.setLevel(Level.OFF); // every timeout would explain itself
    }

    final AtomicInteger runs = new AtomicInteger();
    final AtomicInteger disposals = new AtomicInteger();
    final BoundedDomain domain;
    final Task<String> task;

    private volatile long now;
    private final List<Runnable> alarms = new ArrayList<>();

    Arena() {
        this(false); // the harness's own threads must not be interrupted
    }

    Arena(boolean interrupt) {
        domain = Rig.domain(
                ExecutionMode.VIRTUAL,
                settings -> settings.maxConcurrency(1)
                        .taskTimeout(Duration.ofNanos(1))
                        .interruptOnCancel(interrupt),
                worker -> {},
                Rig.services(this, Runnable::run));
        task = (Task<String>) domain.submit(
                () -> {
                    runs.incrementAndGet();
                    return "value";
                },
                TaskOptions.defaults().<String>withDisposer(late -> disposals.incrementAndGet()));
    }

    void work() {
        new Worker(domain.parts().workers(), null).run();
    }

    void passDeadline() {
        now = 1;
        alarms.forEach(Runnable::run);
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
                && domain.parts().ledger().slotsTaken() == 0
                && stats.runningAfterCancellation() == 0
                && task.termination().toCompletableFuture().isDone();
        return exact ? handle + " runs=" + runs + " disposals=" + disposals : handle + " " + stats;
    }

    boolean saysCommitted() {
        Throwable failure = Rig.failureOf(task);
        return (failure instanceof TaskTimeoutException timeout && timeout.committed())
                || (failure instanceof TaskCancelledException cancelled && cancelled.committed());
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public Alarm newAlarm(Runnable action) {
        alarms.add(action);
        return time -> {};
    }
}
