package io.shenyu.executor.internal.shedding;

/** What shedding needs to know of a domain. */
public interface Load {
    /** Returns how many tasks were ever submitted, admitted or not. */
    long submitted();

    /** Returns whether a task is waiting for a slot. */
    boolean isAnyPending();

    /** Returns whether the domain is shared among keys. */
    boolean hasKeys();

    /** Returns how many slots the live tasks can use, and at least one. Keys may have to leave some free. */
    int slotsInUse();

    /** Returns the number of slots. */
    int maxConcurrency();

    /** Returns the number of places in the queue. */
    int maxPendingTasks();

    /** Returns how long a task may wait for a slot. */
    long maxQueueWaitNanos();
}
