package io.shenyu.executor.jdbc;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.sql.Connection;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One task's hook on one connection. It serves all of the task's calls, since a hook for each would cost too much. When
 * it fires it starts a {@link Stop}, and is spent.
 */
final class Watch {
    private final TaskContext task;
    private final Thread thread = Thread.currentThread();
    private final AtomicBoolean inDriver = new AtomicBoolean(true);
    private Activity activity; // published by the next write of inDriver
    private volatile @Nullable Stop stop;
    private final Registration hook;

    /** Begins to watch a task that is about to enter the driver. If it is cancelled already, the hook fires now. */
    Watch(TaskContext task, Connection pooled, Activity first) {
        this.task = task;
        this.activity = first;
        this.hook = task.onCancel(() -> {
            var begun = new Stop(new Brakes(pooled), () -> isInDriver() ? activity : null);
            stop = begun;
            begun.start();
        });
    }

    /** Notes that the caller enters the driver. Returns false if it needs a new watch for that. */
    boolean enter(TaskContext caller, Activity next) {
        if (!task.equals(caller) || isSpent()) {
            return false;
        }
        activity = next;
        inDriver.set(true);
        // A stop that began in the meantime may have seen the last activity, and must not cancel this one.
        if (isSpent()) {
            leave();
            return false;
        }
        return true;
    }

    /** Enters cheaply for another row of the same result. It has no fence: a stop that looks too early looks again. */
    @SuppressWarnings("ReferenceEquality")
    boolean enterAgain(Activity same) {
        if (activity != same || thread != Thread.currentThread() || isSpent()) {
            return false;
        }
        inDriver.setOpaque(true);
        return true;
    }

    void leave() {
        inDriver.setOpaque(false);
    }

    boolean isInDriver() {
        return inDriver.get();
    }

    boolean isSpent() {
        return stop != null;
    }

    /** Removes the hook, and returns once none of its cancels can hit the connection's next statement. */
    void close() {
        activity = Activity.HOUSEKEEPING; // so that no result set enters again
        hook.close();
        Stop begun = stop;
        if (begun != null) {
            begun.end();
        }
    }
}
