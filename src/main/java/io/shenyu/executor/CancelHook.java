package io.shenyu.executor;

import io.shenyu.executor.internal.Log;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One hook. Running it and removing it race for a single claim, so it runs at most once and never after removal. */
final class CancelHook implements Runnable, Registration {
    private final Task<?> task;
    private final AutoCloseable action;
    private final AtomicReference<@Nullable Thread> claimant = new AtomicReference<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    CancelHook(Task<?> task, AutoCloseable action) {
        this.task = task;
        this.action = action;
    }

    boolean isWaiting() {
        return claimant.get() == null;
    }

    @Override
    public void run() {
        if (claim()) {
            try {
                action.close();
            } catch (Throwable e) {
                Log.warn("A cancellation hook in domain '" + task.domain.name() + "' failed", e);
            }
            end();
        }
    }

    @Override
    public void close() {
        if (claim()) {
            end();
        } else if (!Thread.currentThread().equals(claimant.get())) { // a hook may close its own registration
            ended.join(); // through any interrupt: the caller is about to hand the hook's resource to someone else
        }
    }

    private boolean claim() {
        return claimant.compareAndSet(null, Thread.currentThread());
    }

    private void end() {
        ended.complete(null);
        Cancellation.hookEnded(task, this);
    }
}
