package io.shenyu.executor;

import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.Spin;
import io.shenyu.executor.internal.VirtualThreads;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One submission. It is the handle, the future and the list node at once, and so the only object that a plain task
 * allocates. Its domain's lock guards every mutable field, and {@link Ledger} makes every change of phase.
 */
final class Task<T extends @Nullable Object> extends AttachedFuture<T> {

    /**
     * Where a task is. The outcome is decided exactly once, on entering {@code STOPPING} or else {@code TERMINATED}.
     *
     * <pre>
     * from      to          when                                      on thread
     * NEW       QUEUED      it is admitted                            submitter
     * NEW       TERMINATED  it is refused, or has no time at all      submitter
     * QUEUED    READY       it is first in line and a slot is free    submitter, or whoever freed the slot
     * READY     ASSIGNED    its own thread, from a source, is started whoever called for that
     * READY,
     * ASSIGNED  RUNNING     a worker arrives before the deadline      worker
     * QUEUED,
     * READY,
     * ASSIGNED  TERMINATED  cancel, deadline, shedding, no thread     any
     * RUNNING   TERMINATED  its code ends before the deadline         worker
     * RUNNING   STOPPING    cancel, deadline, forced shutdown         any
     * STOPPING  TERMINATED  its code, hooks and disposer have ended   whoever ended last
     * </pre>
     */
    enum Phase {
        NEW,
        QUEUED,
        READY,
        ASSIGNED,
        RUNNING,
        STOPPING,
        TERMINATED
    }

    final BoundedDomain domain;
    final TaskOptions<? super T> options;
    final long deadline;

    Phase phase = Phase.NEW;

    @Nullable
    Callable<T> code;

    /** Written after {@link #verdict}, so whoever sees an outcome sees the verdict too. */
    volatile @Nullable Outcome outcome;

    @Nullable
    Object verdict;

    /** The worker, from taking the task until its code has returned. */
    @Nullable
    Thread thread;

    /** When the worker took the task, or -1 if none did. */
    long takenAt = -1;

    /** Whether the caller's own code has begun. With propagators, that is some time after the task was taken. */
    boolean started;

    /** Whether the worker is in the caller's own code, the only place where it may be interrupted. */
    boolean interruptible;

    boolean resultDiscarded;

    /** Null until the task adds a hook or is cancelled while it runs. */
    @Nullable
    Cancellation cancellation;

    /** Null unless there are listeners or someone has asked for the termination. */
    @Nullable
    Observers observers;

    @Nullable
    Task<?> previous;

    @Nullable
    Task<?> next;

    /** Where {@link Deadlines} keeps this task. */
    int deadlineIndex = Deadlines.NOWHERE;

    Task(BoundedDomain domain, TaskOptions<? super T> options, long now) {
        this.domain = domain;
        this.options = options;
        this.deadline = now + timeoutNanos();
    }

    Duration timeout() {
        return options.timeoutOr(domain.taskTimeout());
    }

    long timeoutNanos() {
        return Durations.nanos(timeout());
    }

    boolean isCutShort() {
        return outcome == Outcome.CANCELLED || outcome == Outcome.TIMED_OUT;
    }

    /** Returns whether this decided task passed through {@code STOPPING}, and so terminates apart from its completion. */
    boolean wasStopping() {
        return cancellation != null;
    }

    /** Call with the lock held. */
    Cancellation cancellation() {
        if (cancellation == null) {
            cancellation = new Cancellation(this);
        }
        return cancellation;
    }

    /** Call with the lock held. */
    Observers observers() {
        if (observers == null) {
            observers = new Observers();
        }
        return observers;
    }

    @Override
    public CompletionStage<Void> termination() {
        return domain.notifier.terminationOf(this);
    }

    @Override
    public T join() {
        awaitBriefly();
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        awaitBriefly();
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (timeout > 0) {
            awaitBriefly();
        }
        return super.get(timeout, unit);
    }

    /** Waking a parked caller costs the worker more than a quick task does. A virtual caller has a carrier to free. */
    private void awaitBriefly() {
        if (!isDone() && domain.tasksAreQuick && !VirtualThreads.isVirtual(Thread.currentThread())) {
            Spin.yieldUntil(this::isDone);
        }
    }

    @Override
    boolean cancelWith(@Nullable Object verdict) {
        boolean cancelled = domain.cancel(this, verdict);
        if (cancelled) {
            domain.notifier.notifyOnCaller(this);
        }
        return cancelled;
    }

    @Override
    CancellationException newCancellation() {
        return new TaskCancelledException(domain.name(), false);
    }

    @Override
    @Nullable
    Object verdict() {
        return verdict;
    }

    @Override
    public CompletableFuture<?> discardResult() {
        return domain.lateResults.discard(this);
    }
}
