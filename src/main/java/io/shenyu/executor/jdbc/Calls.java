package io.shenyu.executor.jdbc;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.jdbc.Activity.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Makes one connection's calls into the driver, each under a {@link Watch} of the task that makes it. A call from
 * outside a task is passed on. So a connection belongs to no task, and may outlive one or move to the next.
 */
final class Calls {
    private final Connection pooled;
    private @Nullable Watch latest;
    private boolean closed;

    Calls(Connection pooled) {
        this.pooled = pooled;
    }

    <T extends @Nullable Object> T make(Activity activity, DriverCall<T> call) throws SQLException {
        TaskContext task = TaskContext.find().orElse(null);
        if (task == null || closed) {
            endIdleWatch();
            return call.run();
        }
        // On a virtual thread an interrupt would close the socket, and leave the server working.
        try (Registration deferral = task.deferInterrupt()) {
            Watch watch = enter(task, activity);
            try {
                return call.run();
            } finally {
                watch.leave();
                if (watch.isSpent()) {
                    watch.close();
                }
            }
        }
    }

    <T extends @Nullable Object> T housekeeping(DriverCall<T> call) throws SQLException {
        return make(Activity.HOUSEKEEPING, call);
    }

    /** Makes the call that gives the connection back. After it the connection may be another's, and is left alone. */
    <T extends @Nullable Object> T makeLast(DriverCall<T> call) throws SQLException {
        try {
            return housekeeping(call);
        } finally {
            closed = true;
            endIdleWatch();
        }
    }

    /**
     * Notes that the caller asks for the next row, and returns the watch that it must leave afterwards. The interrupt
     * needs no deferring: it follows the hook, and the executor holds it back while a result set is on the stack.
     */
    @Nullable
    Watch enterForRow(Activity fetch) throws SQLException {
        TaskContext task = TaskContext.find().orElse(null);
        if (task == null || closed) {
            endIdleWatch();
            return null;
        }
        return enter(task, fetch);
    }

    private Watch enter(TaskContext task, Activity activity) throws SQLException {
        if (activity.kind() == Kind.WORK && task.isCancelled()) {
            throw Refusals.of("nothing more was asked of the server");
        }
        Watch watch = latest;
        if (watch == null || !watch.enter(task, activity)) {
            endIdleWatch();
            watch = new Watch(task, pooled, activity);
            latest = watch;
        }
        return watch;
    }

    /** A watch that is not idle guards another thread's call, which ends it if it fires. */
    private void endIdleWatch() {
        Watch watch = latest;
        if (watch != null && !watch.isInDriver()) {
            latest = null;
            watch.close();
        }
    }
}
