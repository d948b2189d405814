package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.Registration;
import io.shenyu.executor.internal.OngoingTask;
import io.shenyu.executor.jdbc.internal.Activity.Kind;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One task's hook on one connection. It serves all of the task's calls, since a hook for each would cost too much. */
final class CancelHook implements AutoCloseable {
    private static final VarHandle ACTIVITY;

    static {
        try {
            ACTIVITY = MethodHandles.lookup().findVarHandle(CancelHook.class, "activity", Activity.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    final OngoingTask task;

    @Nullable
    ResultSetGuard newestResult;

    private final Lease lease;
    private final Registration registration;

    /** Null outside the driver. It is written without a fence, so a loop that finds nothing looks again. */
    private @Nullable Activity activity;

    private @Nullable Registration deferral;
    private volatile @Nullable CancelLoop loop;

    CancelHook(OngoingTask task, Lease lease) {
        this.task = task;
        this.lease = lease;
        this.registration = task.onCancel(() -> loop().start());
    }

    /** Enters the driver, unless the task is stopping. A cancellation that this misses sees the activity. */
    boolean tryEnter(Activity next) {
        ACTIVITY.setOpaque(this, next);
        if (task.isStopDue()) {
            ACTIVITY.setOpaque(this, (Activity) null);
            return false;
        }
        return true;
    }

    /** Enters the driver for a task that is stopping: with no interrupt pending, no cancel in flight, and a time limit. */
    void enterLate(Activity next) {
        deferral = task.deferInterrupt();
        loop().restart(() -> ACTIVITY.setOpaque(this, next));
    }

    void enterLateOrRefuse(Activity next) throws SQLException {
        if (!next.isWork()) {
            enterLate(next);
        } else if ((next.sql().isCleanUp() || task.isInterruptDeferred()) && loop().isWithinGrace()) {
            enterLate(next.as(Kind.LATE_STATEMENT));
        } else {
            closeNewestResult();
            throw lease.refuse(task, next);
        }
    }

    /**
     * The server still works on a streamed result, and the driver would read it to its end before anything else. So whoever
     * comes next closes it under this hook, where that is cancelled.
     */
    void closeNewestResult() {
        ResultSetGuard rows = newestResult;
        if (rows == null || isInDriver()) {
            return;
        }
        newestResult = null;
        OngoingTask caller = Calls.currentTask();
        try (Registration deferred = caller == null ? null : caller.deferInterrupt()) {
            if (!rows.isClosed()) {
                loop().restart(() -> ACTIVITY.setOpaque(this, rows.access));
                rows.target.close();
            }
        } catch (SQLException cancelled) {
            lease.cutOff(rows.access, /* reported= */ false);
        } finally {
            ACTIVITY.setOpaque(this, (Activity) null);
        }
    }

    /** Notes that the driver threw in that call. */
    static void noteFailure(@Nullable CancelHook call) {
        if (call != null && call.activity != null && call.task.isStopDue()) {
            call.lease.cutOff(call.activity, /* reported= */ true);
        }
    }

    /** The thread has left the driver. The hook stays. */
    @Override
    public void close() {
        ACTIVITY.setOpaque(this, (Activity) null);
        Registration deferred = deferral;
        if (deferred != null) {
            deferral = null;
            deferred.close();
        }
    }

    boolean isInDriver() {
        return activity != null;
    }

    /** Removes the hook, and returns once none of its cancels can hit the connection's next statement. */
    void remove() {
        registration.close();
        CancelLoop begun = loop;
        if (begun != null) {
            begun.end();
        }
    }

    private synchronized CancelLoop loop() {
        CancelLoop current = loop;
        if (current == null) {
            lease.noteCancellation();
            current = new CancelLoop(lease, this::activityToStop);
            loop = current;
        }
        return current;
    }

    private @Nullable Activity activityToStop() {
        var seen = (Activity) ACTIVITY.getVolatile(this);
        return seen == null && lease.isUnwrapped() ? Activity.UNWRAPPED : seen;
    }
}
