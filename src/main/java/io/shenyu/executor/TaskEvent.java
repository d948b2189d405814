package io.shenyu.executor;

import java.time.Duration;
import java.util.Optional;

/** What happened to one task. */
public interface TaskEvent {

    /** Returns the name of the task's domain. */
    String domain();

    /** Returns the outcome, which never depends on the type of exception that the task threw. */
    Outcome outcome();

    /** Returns whether the task's code began. */
    boolean started();

    /** Returns the time from submission to the start, or to the outcome if the task never started. */
    Duration queueWait();

    /** Returns the time from the start to this event, or zero if the task never started. */
    Duration executionTime();

    /** Returns why the task did not succeed. */
    Optional<Throwable> failure();

    /**
     * Returns what the task threw after it had been cancelled or had timed out. Only its termination can know that.
     *
     * <p>It is logged too, unless the interrupt or the closing of an HTTP exchange caused it. A domain logs each class
     * of exception at most once in ten seconds, and counts the rest. A suppressed exception, such as a failed rollback,
     * counts as a class of its own.
     */
    Optional<Throwable> lateFailure();

    /** How a task ended. */
    enum Outcome {
        /** It returned in time. */
        SUCCEEDED,
        /** It, or a propagator, threw in time. */
        FAILED,
        /** The domain refused to run it. */
        REJECTED,
        /** It passed its deadline. */
        TIMED_OUT,
        /** A caller or the executor's shutdown cancelled it. */
        CANCELLED
    }
}
