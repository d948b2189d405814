package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.OngoingTask;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Makes one connection's calls into the driver, each under a hook of the task that makes it. */
final class Calls {
    private final Lease lease;
    private @Nullable CancelHook hook;
    private boolean ended;

    Calls(Lease lease) {
        this.lease = lease;
    }

    static @Nullable OngoingTask currentTask() {
        return (OngoingTask) TaskContext.find().orElse(null);
    }

    /** Reads the clock, so a deadline counts even if the timer is late. The second after a commit is still granted. */
    static boolean mustStop(@Nullable OngoingTask task) {
        return task != null && task.isStopping();
    }

    /**
     * Begins a call that is never refused. It does not defer the interrupt, which would cost too much for each row. The
     * executor holds that back while a JDBC class is on the stack, and a call that begins later finds the task stopping.
     *
     * @return what to close on leaving the driver; null if no task makes the call, or the driver makes it inside another
     */
    @Nullable
    CancelHook enter(Activity activity) {
        CancelHook current = hookOfCurrentTask();
        if (current != null && !current.tryEnter(activity)) {
            current.enterLate(activity);
        }
        return current;
    }

    /** Begins a call as {@link #enter} does, unless it is work that the task may no longer start. */
    @Nullable
    CancelHook enterOrRefuse(Activity activity) throws SQLException {
        CancelHook current = hookOfCurrentTask();
        if (current != null && !current.tryEnter(activity)) {
            current.enterLateOrRefuse(activity);
        }
        return current;
    }

    /** Makes a call that is likely to wait for the server. */
    <T extends @Nullable Object> T make(Activity activity, DriverCall<T> driverCall) throws SQLException {
        try (CancelHook call = enterOrRefuse(activity);
                Registration deferral = call == null ? null : call.task.deferInterrupt()) {
            try {
                return driverCall.run();
            } catch (SQLException failure) {
                CancelHook.noteFailure(call);
                throw failure;
            }
        }
    }

    /** Makes sure that the current task's cancellation is noticed, although it is not in a guarded call. */
    void watchCurrentTask() {
        hookOfCurrentTask();
    }

    /** Remembers the newest result that the current task has opened. */
    void opened(ResultSetGuard rows) {
        CancelHook current = hook;
        if (current != null) {
            current.newestResult = rows;
        }
    }

    void closeResultOfCancelledTask() {
        CancelHook current = hook;
        if (current != null && current.task.isStopDue()) {
            current.closeNewestResult();
        }
    }

    /** Returns whether a cancelled task is in the driver, on another thread. */
    boolean isBeingCancelled() {
        CancelHook current = hook;
        return current != null && current.isInDriver() && current.task.isStopDue();
    }

    /** The connection may be another's from now on, and is left alone. */
    void end() {
        ended = true;
        removeIdleHook();
    }

    private @Nullable CancelHook hookOfCurrentTask() {
        CancelHook current = hook;
        if (current != null && current.task.isCurrent()) {
            return current.isInDriver() ? null : current;
        }
        OngoingTask task = currentTask();
        return current == null && task == null ? null : changeHook(task);
    }

    private @Nullable CancelHook changeHook(@Nullable OngoingTask task) {
        closeResultOfCancelledTask();
        removeIdleHook();
        if (task == null || ended) {
            return null;
        }
        var added = new CancelHook(task, lease);
        hook = added;
        if (lease.isUnwrapped()) {
            lease.transaction.noteUnseenWork(task);
        }
        return added;
    }

    /** A hook that is not idle guards another thread's call. */
    private void removeIdleHook() {
        CancelHook current = hook;
        if (current != null && !current.isInDriver()) {
            hook = null;
            current.remove();
        }
    }
}
