package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Durations;
import org.jspecify.annotations.Nullable;

/** What the {@link Dispatcher} keeps of each task. Nothing else writes these fields. */
abstract class QueueEntry {
    /** Its place in the order of arrival. */
    long position;

    /** Null unless it is in a {@link TaskQueue}. */
    TaskQueue.@Nullable Segment segment;

    /** The limits at its admission, if they bound its wait for a slot. Smaller than a copy of that bound. */
    @Nullable
    Limits waitLimits;

    /** Whether it has been found to fit the domain. Where there are keys, the {@link FairQueue} decides that. */
    boolean accepted;

    /** Whether it runs in the slot of a task that encloses it. */
    boolean nested;

    /** Whether it has passed the queue, and runs without one of the slots. */
    boolean beyondLimit;

    /** Whether shedding leaves it out, since its key held little when its turn came. */
    boolean ofQuietKey;

    // Each is written right after the step that it records, with no call in between that could overflow the stack.
    // So a sweep can finish a release that an error cut short.
    volatile int holdsBytes;
    volatile int abortCounted;
    boolean departureCounted;
    boolean slotReturned;
    volatile boolean released;

    // For the fair queue's writer. The submitter sets the first two.
    Key.Path keys = Key.Path.NONE;
    boolean inBacklog;
    volatile boolean beingJudged;
    volatile boolean seen;

    @Nullable
    Share share;

    final long maxQueueWait() {
        return waitLimits == null ? Durations.FOREVER : waitLimits.maxQueueWaitNanos();
    }
}
