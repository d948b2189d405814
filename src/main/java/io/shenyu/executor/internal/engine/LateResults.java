package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.Log;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Takes what a domain's tasks return or throw when nobody wants it: results go to their disposers, failures to the log. */
final class LateResults {
    private final String domain;
    private final Callbacks callbacks;
    private final ThrottledLog log;
    private final AtomicBoolean warned = new AtomicBoolean();

    LateResults(String domain, Callbacks callbacks, ThrottledLog log) {
        this.domain = domain;
        this.callbacks = callbacks;
        this.log = log;
    }

    /** Disposes of a task's result on the current thread. */
    @SuppressWarnings("unchecked") // the result is that of the task which has these options
    <T extends @Nullable Object> void dispose(TaskOptions<T> options, @Nullable Object result) {
        if (result == null) {
            return;
        }
        var disposer = options.disposer();
        if (disposer.isPresent()) {
            try {
                disposer.get().dispose((T) result);
            } catch (Throwable e) {
                Log.warn("A disposer in domain '" + domain + "' failed", e);
            }
        } else if (result instanceof AutoCloseable && !warned.getAndSet(true)) {
            Log.warn("Domain '" + domain + "' dropped a late "
                    + result.getClass().getName()
                    + " without closing it; submit such tasks with TaskOptions.withDisposer. This is logged once.");
        }
    }

    /** Disposes of a result off the caller, which may be an event loop. */
    void disposeLater(TaskOptions<?> options, @Nullable Object result, CompletableFuture<Boolean> disposed) {
        callbacks.hooks.post(() -> {
            dispose(options, result);
            // A fan-out's termination callbacks follow on, and must not hold the threads that hooks need.
            callbacks.terminations.post(() -> disposed.complete(true));
        });
    }

    /** A failed rollback or close is suppressed by the routine failure before it, and must not be throttled with those. */
    private static Throwable gist(Throwable failure) {
        Throwable cause = failure;
        for (int i = 0; cause != null && i < Interruption.MOST_CAUSES; i++, cause = cause.getCause()) {
            if (cause.getSuppressed().length > 0) {
                return cause.getSuppressed()[0];
            }
        }
        return failure;
    }

    void logFailure(TaskName task, Throwable failure) {
        String count =
                log.claim("late failures with " + gist(failure).getClass().getName());
        if (count != null) {
            Log.warn(
                    "Task " + task + " in domain '" + domain + "' failed after it had been cancelled or had timed out"
                            + count,
                    failure);
        }
    }
}
