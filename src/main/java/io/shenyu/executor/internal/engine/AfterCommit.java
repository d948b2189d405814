package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskTimeoutException;
import java.io.Serializable;
import java.lang.reflect.UndeclaredThrowableException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/**
 * Keeps a nested task's failure from hiding its parent's commit. A rejection, or a timeout that has not committed, tells the
 * caller that a retry is safe, which is true of the child alone.
 */
final class AfterCommit {
    /** Exactly these. A subclass is the user's own account of what happened. */
    private static final Set<Class<?>> WRAPPERS =
            Set.of(CompletionException.class, ExecutionException.class, UndeclaredThrowableException.class);

    private AfterCommit() {}

    /** Returns what a task that has committed fails with, if its code threw this. */
    static Throwable failure(Task<?> task, Throwable thrown) {
        Throwable nested = thrown;
        for (int i = 0;
                i < Interruption.MOST_CAUSES && WRAPPERS.contains(nested.getClass()) && nested.getCause() != null;
                i++) {
            nested = nested.getCause();
        }
        Throwable own;
        if (nested instanceof TaskTimeoutException timeout && !timeout.committed()) {
            String message = message(task, timeout);
            Duration queueWait = Duration.ofNanos(task.takenAt() - task.submittedAt());
            own = new TaskTimeoutException(
                    task.domain.name(), timeout.timeout(), true, queueWait, true, new Text(message));
        } else if (nested instanceof TaskCancelledException cancelled && !cancelled.committed()) {
            own = new TaskCancelledException(task.domain.name(), cancelled.byShutdown(), true);
        } else if (nested instanceof TaskRejectedException) {
            own = new IllegalStateException(message(task, nested));
        } else {
            return thrown;
        }
        own.addSuppressed(thrown); // not as the cause, which error handlers look through
        return own;
    }

    private static String message(Task<?> task, Throwable nested) {
        return "Task " + task.name() + " in domain '" + task.domain.name()
                + "' may have committed, and then failed because a nested task did: " + nested.getMessage();
    }

    private record Text(String get) implements Supplier<String>, Serializable {}
}
