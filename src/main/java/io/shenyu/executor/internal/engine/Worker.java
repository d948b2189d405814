package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Naps;
import io.shenyu.executor.internal.OwnedThread;
import org.jspecify.annotations.Nullable;

/**
 * What a thread does when a domain calls it: run one task if it is virtual, and else all that it can get. Its progress
 * is kept in fields, so that it can carry on where it was once memory is back.
 */
final class Worker implements Runnable {
    private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

    /** Whether this worker does not count as on its way. Not private: a caller with no stack left sets it. */
    volatile boolean writtenOff;

    private final Workers workers;
    private final boolean assigned;
    private boolean arrived;
    private @Nullable Task<?> task;
    private boolean begun;
    private boolean inTask;
    private boolean returned;
    private @Nullable Object value;
    private @Nullable Throwable thrown;

    /** Creates a worker for a task that has its slot, or with none, for whichever is next. */
    Worker(Workers workers, @Nullable Task<?> task) {
        this.workers = workers;
        this.task = task;
        this.assigned = task != null;
        this.arrived = assigned;
    }

    static @Nullable Task<?> currentTask() {
        Worker worker = CURRENT.get();
        return worker == null || !worker.inTask ? null : worker.task;
    }

    /** Returns whether the current thread works for the executor, in a task or in its callbacks. */
    static boolean isCurrentOf(Services executor) {
        Worker worker = CURRENT.get();
        return worker != null && worker.workers.belongTo(executor);
    }

    @Override
    public void run() {
        while (true) {
            try {
                work();
                workers.leave();
                return;
            } catch (OutOfMemoryError e) {
                Naps.forMemory();
            }
        }
    }

    private void work() {
        CURRENT.set(this);
        if (!arrived) {
            arrived = true;
            workers.arrive(this);
        }
        while (task != null || (task = workers.next()) != null || workers.linger()) {
            if (task != null) {
                boolean ran = runTask(task);
                task = null; // whoever keeps the thread must not keep the task's result
                if (assigned && !ran) {
                    workers.callIfThisOneEnds();
                }
                if (assigned || (ran && !workers.areReused())) {
                    return;
                }
            }
        }
    }

    private boolean runTask(Task<?> next) {
        if (!returned) {
            long start = workers.now();
            if (!begun && !next.begin(start)) {
                return false;
            }
            begun = true;
            workers.call(start);
            inTask = true;
            try {
                value = next.call();
            } catch (Throwable failure) {
                thrown = failure;
            }
            inTask = false;
            returned = true;
        }
        long end = workers.now();
        workers.noteDuration(end - next.ticket().takenAt());
        next.end(value, thrown, end);
        begun = false;
        returned = false;
        value = null;
        thrown = null;
        OwnedThread.resetCurrent();
        return true;
    }
}
