package io.shenyu.executor;

import io.shenyu.executor.internal.Log;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The handshake that keeps an interrupt inside its task's own code. It is sent only while the task is marked
 * interruptible, and the worker, on leaving the code, waits for one that is under way. The domain's lock guards it.
 */
final class Interruption {
    private final Task<?> task;
    private @Nullable CompletableFuture<Void> sent;
    private boolean due;
    private boolean disabled;

    Interruption(Task<?> task) {
        this.task = task;
    }

    /** Interrupts the task, at most once, if it is in its own code. May block, for it can close a channel. */
    void send() {
        var sending = new CompletableFuture<Void>();
        Thread worker;
        task.domain.lock.lock();
        try {
            due = true;
            worker = task.thread;
            if (worker == null || !task.interruptible || disabled || sent != null) {
                return;
            }
            sent = sending;
        } finally {
            task.domain.lock.unlock();
        }
        try {
            worker.interrupt();
        } catch (Throwable e) {
            Log.warn("Closing a channel to interrupt a task in domain '" + task.domain.name() + "' failed", e);
        } finally {
            sending.complete(null);
        }
    }

    /** Ends the time in which the task's worker, the current thread, may be interrupted, and clears its flag. */
    static void leaveCode(Task<?> task) {
        close(task);
        Thread.interrupted();
    }

    /** Spares the current thread's task its interrupt for good, and clears one that has arrived. */
    static void disable(Task<?> task) {
        task.domain.lock.lock();
        try {
            if (task.thread != null) {
                task.cancellation().interruption.disabled = true;
            }
        } finally {
            task.domain.lock.unlock();
        }
        leaveCode(task);
    }

    /**
     * Runs callbacks on a caller's thread with the flag clear. If the caller is itself a task, its own interrupt waits
     * until they have returned, or they would swallow it.
     */
    static void shield(Runnable callbacks) {
        Task<?> caller = Worker.currentTask();
        boolean wasInCode = caller != null && close(caller);
        boolean interrupted = Thread.interrupted();
        try {
            callbacks.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            if (caller != null && wasInCode) {
                reopen(caller);
            }
        }
    }

    /** Returns whether the task was interruptible. */
    private static boolean close(Task<?> task) {
        boolean wasInterruptible;
        CompletableFuture<Void> underWay;
        task.domain.lock.lock();
        try {
            wasInterruptible = task.interruptible;
            task.interruptible = false;
            underWay = task.cancellation == null ? null : task.cancellation.interruption.sent;
        } finally {
            task.domain.lock.unlock();
        }
        if (underWay != null) {
            underWay.join(); // it must land here, not in whatever this thread does next
        }
        return wasInterruptible;
    }

    private static void reopen(Task<?> task) {
        Interruption missed;
        task.domain.lock.lock();
        try {
            task.interruptible = true;
            missed = task.cancellation != null && task.cancellation.interruption.due
                    ? task.cancellation.interruption
                    : null;
        } finally {
            task.domain.lock.unlock();
        }
        if (missed != null) {
            missed.send();
        }
    }
}
