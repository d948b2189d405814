package io.shenyu.executor;

import io.shenyu.executor.internal.engine.Engine;
import java.time.Duration;
import java.util.Optional;

/** What a running task can learn about itself, and how it lets a cancellation reach its transport. */
public interface TaskContext {

    /**
     * Returns the context of the task that this thread is running.
     *
     * @throws IllegalStateException outside a task
     */
    static TaskContext current() {
        return find().orElseThrow(() -> new IllegalStateException(
                "TaskContext.current() was called outside a task; use TaskContext.find() where that can happen"));
    }

    /** Returns the context of the task that this thread is running, if it is running one. */
    static Optional<TaskContext> find() {
        return Engine.currentTask();
    }

    /** Returns the name of the task's domain. */
    String domain();

    /**
     * Returns the time to the deadline, to pass on as the timeout of a call or a child task. It is at least one
     * millisecond, since sockets and drivers read zero as no timeout, and at most {@link Integer#MAX_VALUE} milliseconds.
     */
    Duration remaining();

    /** Returns whether the task was cancelled, has passed its deadline, or was cut off by shutdown. It reads the clock. */
    boolean isCancelled();

    /** Cancels the task as {@link TaskHandle#cancel()} does. Any thread may call this. */
    void cancel();

    /**
     * Asks, in one atomic step against the deadline and cancellation, whether the task may do what cannot be undone. If
     * it returns false, the task is cancelled and must roll back.
     *
     * <p>The first true moves the deadline on by one more timeout, so that the caller gets the real outcome. A cancel
     * after it completes the handle at once, but no hook or interrupt comes before that later deadline, and the exception
     * says {@code committed()}. It counts for the tasks that are waiting for this one too, and fails if one is cancelled.
     *
     * <p>If a task has no deadline, the hooks and the interrupt of such a cancel wait for its domain's timeout.
     */
    boolean tryCommit();

    /**
     * Holds this task's interrupt back until the registration is closed; its hooks still run. An interrupt that has
     * arrived and is still pending is taken back, and delivered then. Scopes may nest.
     *
     * @throws IllegalStateException on another thread than the task's
     */
    Registration deferInterrupt();

    /**
     * Spares this task the interrupt, as if its domain had {@code interruptOnCancel(false)}; its hooks still run. Call
     * it on the task's thread, before code that an interrupt would break. It clears an interrupt that has already
     * arrived, so check {@link #isCancelled()} afterwards.
     *
     * @throws IllegalStateException on another thread than the task's
     */
    void disableInterrupt();

    /**
     * Adds a hook that stops the blocking call, as in {@code onCancel(socket)} or {@code onCancel(statement::cancel)}.
     *
     * <p>Hooks run at most once, in the order added, on a platform thread of the executor, before the task is
     * interrupted. One that hangs holds back later hooks and the interrupt for 250 ms. One that throws is logged. A hook
     * added after the cancellation runs at once, on the caller. Per domain, at most 64 threads run hooks and 64 more
     * deliver interrupts.
     *
     * @return a registration whose {@code close()} removes the hook. After a cancellation it runs the hook instead,
     *     or waits for it if it is under way. Close it
     *     before a resource goes back to its pool, so that a late hook cannot hit the next user.
     */
    Registration onCancel(AutoCloseable hook);
}
