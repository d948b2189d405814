package io.shenyu.executor;

/**
 * A snapshot of a domain's counters. They always add up: {@code submitted = succeeded + failed + rejected + timedOut +
 * cancelled + pending + active - runningAfterCancellation}.
 */
public interface DomainStats {

    /** Returns the slots in use, whether or not their tasks have begun. */
    int active();

    /** Returns the tasks that wait for a slot. */
    int pending();

    /** Returns the tasks that were cancelled or timed out but still hold a slot. They count as active too. */
    int runningAfterCancellation();

    /**
     * Returns the bytes charged for active and pending tasks.
     *
     * <p>It may miscount a task that is just entering or leaving.
     */
    long retainedBytes();

    /** Returns the tasks ever submitted, rejected ones included. */
    long submitted();

    /** Returns the tasks that returned in time. */
    long succeeded();

    /** Returns the tasks that threw in time, whatever they threw. */
    long failed();

    /** Returns the tasks that the domain refused to run. */
    long rejected();

    /** Returns the tasks that passed their deadline, queued or running. */
    long timedOut();

    /** Returns the tasks cancelled by a caller or by shutdown. */
    long cancelled();
}
