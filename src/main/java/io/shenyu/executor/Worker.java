package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.AttachedFuture.Failure;
import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.internal.Spin;
import org.jspecify.annotations.Nullable;

/** What a thread does when a domain calls it: run one task if it is virtual, and else all that it can get. */
final class Worker implements Runnable {
    private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

    private final BoundedDomain domain;
    private @Nullable Task<?> assigned;
    private @Nullable Task<?> task;

    /** Creates a worker for the task that is assigned to it, or with none, for the oldest that is ready. */
    Worker(BoundedDomain domain, @Nullable Task<?> assigned) {
        this.domain = domain;
        this.assigned = assigned;
    }

    static @Nullable Task<?> currentTask() {
        Worker worker = CURRENT.get();
        return worker == null ? null : worker.task;
    }

    /** Returns the domain that the current thread works for, in a task or in its callbacks. */
    static @Nullable BoundedDomain currentDomain() {
        Worker worker = CURRENT.get();
        return worker == null ? null : worker.domain;
    }

    @Override
    public void run() {
        CURRENT.set(this);
        boolean found = runNext(true);
        while (found && domain.mode() == ExecutionMode.PLATFORM) {
            found = runNext(false) || (linger() && runNext(true));
        }
    }

    /** After a quick task the next often follows at once, so one worker waits for a moment before it parks. */
    private boolean linger() {
        if (!domain.tasksAreQuick || !domain.volunteer()) {
            return false;
        }
        Spin.yieldUntil(domain::hasReadyTask);
        return true;
    }

    private boolean runNext(boolean justCalled) {
        Task<?> next = assigned == null ? domain.take(justCalled) : domain.takeAssigned(assigned);
        assigned = null; // whoever keeps the thread must not keep the task's result
        if (next == null) {
            return false;
        }
        end(next, call(next));
        return true;
    }

    /** Does what is left once a task's code has returned, and leaves the thread as it found it. */
    static void end(Task<?> task, @Nullable Object verdict) {
        OwnedThread.resetCurrent();
        if (task.domain.finish(task, verdict)) {
            task.domain.notifier.notifyOnWorker(task);
        } else {
            requireNonNull(task.cancellation).afterCode(verdict);
        }
        OwnedThread.resetCurrent();
    }

    private @Nullable Object call(Task<?> next) {
        task = next;
        try {
            return requireNonNull(next.code).call();
        } catch (Throwable failure) {
            return new Failure(failure);
        } finally {
            task = null;
        }
    }
}
