package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.Durations;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task event, in the timer's times. For a task that never started, the queue wait ends at its outcome. */
record DecidedTask(
        String domain,
        Outcome outcome,
        boolean started,
        boolean nested,
        long submittedAt,
        long waitEndedAt,
        long seenAt,
        @Nullable Throwable cause,
        @Nullable Throwable lateCause)
        implements TaskEvent {

    DecidedTask stoppedAt(long time, @Nullable Throwable lateFailure) {
        return new DecidedTask(domain, outcome, started, nested, submittedAt, waitEndedAt, time, cause, lateFailure);
    }

    @Override
    public Duration queueWait() {
        return between(submittedAt, waitEndedAt);
    }

    @Override
    public Duration executionTime() {
        return started ? between(waitEndedAt, seenAt) : Duration.ZERO;
    }

    @Override
    public Optional<Throwable> failure() {
        // Without a cause, a caller cancelled the task by completing its future with a value.
        return Optional.ofNullable(
                cause == null && outcome == Outcome.CANCELLED ? new TaskCancelledException(domain, false) : cause);
    }

    @Override
    public Optional<Throwable> lateFailure() {
        return Optional.ofNullable(lateCause);
    }

    /** Threads read the clock before they race for the task, so two times can arrive out of order. */
    private static Duration between(long from, long to) {
        return Duration.ofNanos(Math.max(0, to - from));
    }

    @Override
    public String toString() {
        return "TaskEvent[" + domain + ", " + outcome + ", waited " + Durations.format(queueWait()) + ", ran "
                + Durations.format(executionTime()) + "]";
    }
}
