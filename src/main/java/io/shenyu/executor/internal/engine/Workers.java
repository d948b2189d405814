package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** How a domain's ready tasks get their threads, and what such a thread does with one. */
abstract sealed class Workers permits OnDemandWorkers, SourcedWorkers, AwaitedWorkers {
    final DefaultDomain domain;

    Workers(DefaultDomain domain) {
        this.domain = domain;
    }

    /**
     * Starts as many workers as are missing. Whoever may have made a task ready must call this.
     *
     * @param hasStack whether the caller is a thread of ours between jobs, and so known to have its whole stack
     */
    abstract void signal(long now, boolean hasStack);

    /** For a worker that has freed a slot. One that goes on to the next task by itself need signal nobody. */
    void signalSuccessor(long now) {
        signal(now, true);
    }

    /** Returns a task's code, with whatever must be known of the submitting thread to start its worker. */
    <T extends @Nullable Object> Callable<T> onSubmit(Callable<T> code) {
        return code;
    }

    /** Lets a moment pass for a caller that is about to wait for the task, where that is likely to beat parking. */
    void awaitBriefly(Task<?> task, BooleanSupplier done) {}

    void noteDuration(long nanos) {}

    // These two are for the test kit.

    /** Sees each task that has been admitted, before it can start. */
    void onAdmitted(Task<?> task) {}

    /** Is called by a thread that may have left work to delivery threads. */
    void awaitCallbacks() {}

    /** Runs a task that this thread has claimed. Returns false if it was too late for that. */
    final boolean run(Task<?> task) {
        DeadlineTimer deadlines = domain.deadlines;
        boolean begun = false;
        try {
            long now = domain.now();
            Callable<?> code = task.code();
            begun = task.begin(now);
            if (!begun) {
                domain.dispatcher.dispatch(null);
                return false;
            }
            CurrentTask.OF_THREAD.set(task);
            signal(now, true); // first, since the code may block
            Object value = null;
            Throwable thrown = null;
            try {
                value = requireNonNull(code).call();
            } catch (Throwable e) {
                thrown = e;
            }
            CurrentTask.OF_THREAD.set(this);
            now = domain.now();
            noteDuration(now - task.takenAt());
            AsyncCall<?> call = task.asyncCall();
            if (call == null || !call.leaveWorker(thrown, now)) {
                end(task, value, thrown, now);
            }
        } catch (Throwable e) {
            task.orphaned |= begun;
            task.error = e;
            deadlines.errorNoted = true;
            task.leaveCode();
        }
        OwnedThread.resetCurrent();
        return true;
    }

    /** Ends a task on its worker. */
    static void end(Task<?> task, @Nullable Object value, @Nullable Throwable thrown, long now) {
        OwnedThread.resetCurrent();
        if (!task.finish(value, thrown, Delivery.ON_WORKER, now)) {
            task.leaveCode();
            task.stop(value, thrown);
        }
    }
}
