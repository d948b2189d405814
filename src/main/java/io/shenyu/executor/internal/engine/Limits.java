package io.shenyu.executor.internal.engine;

import java.io.Serializable;

/**
 * The rules by which a domain admits tasks. They are replaced whole, so that nobody sees half of a change.
 *
 * @param maxConcurrencyPerKey zero if there is no fixed cap
 */
record Limits(
        int maxConcurrency,
        int maxPendingTasks,
        long maxRetainedBytes,
        int maxConcurrencyPerKey,
        long timeoutNanos,
        long maxQueueWaitNanos,
        boolean shedLateTasks)
        implements Serializable {}
