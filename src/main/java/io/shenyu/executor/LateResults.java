package io.shenyu.executor;

import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.BriefLock;
import io.shenyu.executor.internal.Lane;
import io.shenyu.executor.internal.Log;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Gives a domain's unwanted results to their disposers. */
final class LateResults {
    private static final CompletableFuture<?> NOTHING_TO_DO = CompletableFuture.completedFuture(true);

    private final String domain;
    private final BriefLock lock;
    private final Lane disposers;
    private final Lane terminations;
    private final AtomicBoolean warned = new AtomicBoolean();

    LateResults(String domain, BriefLock lock, Lane disposers, Lane terminations) {
        this.domain = domain;
        this.lock = lock;
        this.disposers = disposers;
        this.terminations = terminations;
    }

    /** Disposes of a result on the current thread. */
    @SuppressWarnings("unchecked") // the result is the task's own
    <T extends @Nullable Object> void dispose(Task<T> task, @Nullable Object result) {
        if (result == null) {
            return;
        }
        var disposer = task.options.disposer();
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

    /** Disposes of a decided task's result, if it succeeded, once, and off the caller, which may be an event loop. */
    CompletableFuture<?> discard(Task<?> task) {
        Object result = task.verdict;
        boolean needsCare =
                result instanceof AutoCloseable || task.options.disposer().isPresent();
        if (task.outcome != Outcome.SUCCEEDED || !needsCare || !claim(task)) {
            return NOTHING_TO_DO;
        }
        // A fan-out's termination callbacks follow on, and must not hold the threads that hooks need.
        return CompletableFuture.runAsync(() -> dispose(task, result), disposers::post)
                .thenRunAsync(() -> {}, terminations::post);
    }

    private boolean claim(Task<?> task) {
        lock.lock();
        try {
            boolean first = !task.resultDiscarded;
            task.resultDiscarded = true;
            return first;
        } finally {
            lock.unlock();
        }
    }
}
