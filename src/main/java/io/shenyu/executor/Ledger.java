package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.AttachedFuture.Failure;
import io.shenyu.executor.Task.Phase;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A domain's books: who holds a slot, who waits, and how each task ended. It makes every transition of {@link Phase}.
 *
 * <p>It starts no thread, reads no clock and calls no foreign code; {@link BoundedDomain} holds the lock around each
 * call and acts on the result. A method that returns whether it decided a task leaves the notification to its caller.
 * Tasks decided along the way are collected for {@link #takeSwept()}.
 */
final class Ledger {
    private final DomainSettings settings;
    private final Listeners listeners;
    private final @Nullable Shedding shedding;
    private final LiveTasks tasks = new LiveTasks();
    private final Deadlines deadlines = new Deadlines();
    private @Nullable List<Task<?>> swept;

    private int maxConcurrency;
    private int maxPendingTasks;
    private boolean closed;

    private int pending;
    private int active;
    private int ready;
    private int stopping;
    private long retainedBytes;
    private long submitted;
    private long succeeded;
    private long failed;
    private long rejected;
    private long timedOut;
    private long cancelled;

    Ledger(DomainSettings settings, Listeners listeners) {
        this.settings = settings;
        this.listeners = listeners;
        this.shedding = settings.shedLateTasks() ? new Shedding() : null;
        this.maxConcurrency = settings.maxConcurrency();
        this.maxPendingTasks = settings.maxPendingTasks();
    }

    /** Gives the task a slot or a place in the queue, or else decides it and returns false. */
    boolean admit(Task<?> task, boolean backlogged, long now) {
        long bytes = task.options.retainedBytes();
        if (closed) {
            reject(task, Reason.CLOSED, now);
        } else if (task.deadline <= now) {
            timeOut(task, now);
        } else if (backlogged) {
            reject(task, Reason.CALLBACK_BACKLOG, now);
        } else if (active >= maxConcurrency && pending >= maxPendingTasks) {
            reject(task, Reason.QUEUE_FULL, now);
        } else if (bytes > settings.maxRetainedBytes() - retainedBytes) {
            reject(task, Reason.MEMORY_LIMIT, now);
        } else {
            if (shedding != null && active < maxConcurrency) {
                shedding.recordFreeSlot(now);
            }
            task.phase = Phase.QUEUED;
            submitted++;
            pending++;
            retainedBytes += bytes;
            tasks.addQueued(task);
            deadlines.add(task);
            fillSlots(now);
            return true;
        }
        return false;
    }

    /** Counts a task that failed on its way in. */
    void failAtOnce(Task<?> task, Throwable failure, long now) {
        decide(task, Outcome.FAILED, new Failure(failure), now);
    }

    /** Hands the oldest ready task that still has time to a worker. */
    @Nullable
    Task<?> take(Thread worker, long now) {
        while (ready > 0) {
            Task<?> task = requireNonNull(tasks.firstUntaken());
            if (!sweepIfDue(task, now)) {
                tasks.markTaken(task);
                ready--;
                return handOver(task, worker, now);
            }
        }
        return null;
    }

    /** Sets the oldest ready task aside for a worker of its own. */
    @Nullable
    Task<?> assign() {
        if (ready == 0) {
            return null;
        }
        Task<?> task = requireNonNull(tasks.firstUntaken());
        tasks.markTaken(task);
        ready--;
        task.phase = Phase.ASSIGNED;
        return task;
    }

    /** Hands a task to the worker that it was set aside for, if it still has time. */
    @Nullable
    Task<?> takeAssigned(Task<?> task, Thread worker, long now) {
        return task.phase != Phase.ASSIGNED || sweepIfDue(task, now) ? null : handOver(task, worker, now);
    }

    /** Lets a task that was taken enter the caller's code, unless it has been cut short since. */
    boolean start(Task<?> task, long now) {
        if (task.phase != Phase.RUNNING || sweepIfDue(task, now)) {
            return false;
        }
        task.started = true;
        task.interruptible = true;
        return true;
    }

    /** Notes that a task's code has returned, and returns whether that decided it. If not, it is stopping. */
    boolean finish(Task<?> task, @Nullable Object verdict, long now) {
        task.interruptible = false;
        task.thread = null;
        // A deadline holds even if the timer is late.
        if (task.phase != Phase.RUNNING || sweepIfDue(task, now)) {
            return false;
        }
        if (shedding != null) {
            shedding.recordEnd(task, true, now, now);
        }
        decide(task, verdict instanceof Failure ? Outcome.FAILED : Outcome.SUCCEEDED, verdict, now);
        fillSlots(now);
        return true;
    }

    /** Cancels a task, unless it is decided. */
    boolean cancel(Task<?> task, @Nullable Object verdict, long now) {
        if (task.outcome != null) {
            return false;
        }
        decide(task, Outcome.CANCELLED, verdict, now);
        fillSlots(now);
        return true;
    }

    /** Frees the slot of a task that has stopped at last. */
    void release(Task<?> task, long cancelledAt, long now) {
        if (shedding != null) {
            shedding.recordEnd(task, false, cancelledAt, now);
        }
        terminate(task);
        fillSlots(now);
    }

    /** Times out at most {@code limit} tasks that are due, and returns the next deadline. */
    long expire(int limit, long now) {
        Task<?> task = deadlines.dueOrEarliest(now);
        while (task != null && limit-- > 0 && sweepIfDue(task, now)) {
            task = deadlines.dueOrEarliest(now);
        }
        return task == null ? Timer.NEVER : task.deadline;
    }

    /** Returns the ready task that can best do without a thread, if any is left. */
    @Nullable
    Task<?> newestReady() {
        return ready > 0 ? tasks.lastUnqueued() : null;
    }

    /** Rejects a task because no thread could be started for it, unless it has ended or got one after all. */
    void rejectForLackOfThread(@Nullable Task<?> task, Throwable cause, long now) {
        if (task != null && (task.phase == Phase.READY || task.phase == Phase.ASSIGNED)) {
            decide(
                    task,
                    Outcome.REJECTED,
                    new Failure(rejection(task, Reason.NO_THREAD).initCause(cause)),
                    now);
            sweep(task);
            fillSlots(now);
        }
    }

    /** Stops admission and cancels the undecided tasks that match. */
    void close(Predicate<Task<?>> doomed, long now) {
        closed = true;
        for (Task<?> task : tasks.newestFirst()) {
            if (doomed.test(task)) {
                cancelAndSweep(task, true, now);
            }
        }
    }

    void cancelAndSweep(Task<?> task, boolean byShutdown, long now) {
        if (cancel(task, new Failure(new TaskCancelledException(settings.name(), byShutdown)), now)) {
            sweep(task);
        }
    }

    void resize(int maxConcurrency, int maxPendingTasks, long now) {
        this.maxConcurrency = maxConcurrency;
        this.maxPendingTasks = maxPendingTasks;
        fillSlots(now);
    }

    /** Returns and forgets the tasks that were decided along the way, or null if there are none. */
    @Nullable
    List<Task<?>> takeSwept() {
        List<Task<?>> taken = swept;
        if (taken != null) {
            swept = null;
        }
        return taken;
    }

    /** Returns how many tasks have a slot but no worker yet. */
    int ready() {
        return ready;
    }

    int maxConcurrency() {
        return maxConcurrency;
    }

    int maxPendingTasks() {
        return maxPendingTasks;
    }

    List<Task<?>> taken() {
        return tasks.taken();
    }

    DomainStats stats() {
        return new StatsSnapshot(
                active, pending, stopping, retainedBytes, submitted, succeeded, failed, rejected, timedOut, cancelled);
    }

    private static Task<?> handOver(Task<?> task, Thread worker, long now) {
        task.phase = Phase.RUNNING;
        task.thread = worker;
        task.takenAt = now;
        return task;
    }

    private void fillSlots(long now) {
        while (active < maxConcurrency) {
            Task<?> task = tasks.firstQueued();
            if (task == null) {
                return;
            }
            // A task is shed only if another is waiting to use its slot.
            if (shedding != null && pending > maxConcurrency - active && shedding.isTooLate(task, now)) {
                reject(task, Reason.TOO_LATE, now);
                sweep(task);
            } else {
                tasks.markReady(task);
                task.phase = Phase.READY;
                pending--;
                active++;
                ready++;
            }
        }
    }

    private boolean sweepIfDue(Task<?> task, long now) {
        if (task.deadline > now) {
            return false;
        }
        timeOut(task, now);
        sweep(task);
        fillSlots(now);
        return true;
    }

    private void sweep(Task<?> task) {
        if (swept == null) {
            swept = new ArrayList<>();
        }
        swept.add(task);
    }

    private void timeOut(Task<?> task, long now) {
        var timeout = new TaskTimeoutException(settings.name(), task.timeout(), task.started);
        decide(task, Outcome.TIMED_OUT, new Failure(timeout), now);
    }

    private void reject(Task<?> task, Reason reason, long now) {
        decide(task, Outcome.REJECTED, new Failure(rejection(task, reason)), now);
    }

    private TaskRejectedException rejection(Task<?> task, Reason reason) {
        long bytesFree = settings.maxRetainedBytes() - retainedBytes;
        var occupancy = new Occupancy(
                active, maxConcurrency, stopping, pending, maxPendingTasks, task.options.retainedBytes(), bytesFree);
        return new TaskRejectedException(settings.name(), reason, occupancy);
    }

    private void decide(Task<?> task, Outcome outcome, @Nullable Object verdict, long now) {
        task.verdict = verdict;
        task.outcome = outcome;
        switch (outcome) {
            case SUCCEEDED -> succeeded++;
            case FAILED -> failed++;
            case REJECTED -> rejected++;
            case TIMED_OUT -> timedOut++;
            case CANCELLED -> cancelled++;
        }
        if (task.phase == Phase.NEW) {
            submitted++; // together with its outcome, so that no error in between leaves the counters apart
        }
        deadlines.remove(task);
        listeners.prepareEvents(task, now);
        if (task.phase == Phase.RUNNING && task.isCutShort()) {
            task.phase = Phase.STOPPING;
            task.cancellation().cancelledAt = now;
            stopping++;
        } else {
            task.cancellation = null;
            terminate(task);
        }
    }

    private void terminate(Task<?> task) {
        Phase phase = task.phase;
        task.phase = Phase.TERMINATED;
        task.code = null;
        if (phase == Phase.NEW) {
            return;
        }
        tasks.remove(task);
        retainedBytes -= task.options.retainedBytes();
        if (phase == Phase.QUEUED) {
            pending--;
            return;
        }
        active--;
        if (phase == Phase.READY) {
            ready--;
        } else if (phase == Phase.STOPPING) {
            stopping--;
        }
    }
}
