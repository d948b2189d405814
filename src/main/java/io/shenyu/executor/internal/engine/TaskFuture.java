package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** The handle of one task. */
sealed class TaskFuture<T extends @Nullable Object> extends AttachedFuture<T> implements Receiver permits AsyncFuture {
    private static final CompletionStage<Void> TERMINATED = completedStage(null);
    private static final CompletableFuture<?> NOTHING_TO_DISPOSE_OF = completedFuture(true);

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<TaskFuture, @Nullable CompletableFuture> DISPOSAL =
            AtomicReferenceFieldUpdater.newUpdater(TaskFuture.class, CompletableFuture.class, "disposal");

    /** Set before the handle is returned, unless the task was refused. It is then complete. */
    private @Nullable Task<T> task;

    private volatile @Nullable CompletableFuture<?> disposal;

    TaskFuture(@Nullable Task<?> maker) {
        super(maker);
    }

    static <T extends @Nullable Object> TaskFuture<T> refused(Throwable cause) {
        var future = new TaskFuture<T>(null);
        future.publish(null, cause);
        return future;
    }

    void attach(Task<T> admitted) {
        task = admitted;
    }

    @Override
    public void receive(Ending ending) {
        publish(ending.value(), ending.failure());
    }

    @Override
    public boolean hasCallbacks() {
        return getNumberOfDependents() > 0;
    }

    @Override
    public void beforeCallbacks(Runnable action) {
        var unused = handle((value, failure) -> { // the last to be added runs first
            action.run();
            return true;
        });
    }

    @Override
    boolean cancelWork() {
        return requireNonNull(task).cancel(false, Delivery.BY_CALLER) || helpToDeliver();
    }

    @Override
    boolean cancelWorkWith(@Nullable Object value, @Nullable Throwable failure) {
        return requireNonNull(task).cancelWith(value, failure) || helpToDeliver();
    }

    /** The winner may have lost its core, or be waiting for a delivery thread. */
    final boolean helpToDeliver() {
        requireNonNull(task).publishOnCaller();
        return false;
    }

    @Override
    void cancelWorkLater() {
        if (task != null) {
            task.cancel(false, Delivery.LATER);
        }
    }

    @Override
    void shareCommitsWith(Task<?> waiter) {
        if (task != null) {
            task.shareCommitsWith(waiter);
        }
    }

    @Override
    void awaitBriefly() {
        Task<T> own = requireNonNull(task);
        own.domain.workers.awaitBriefly(own, this::isDone);
    }

    @Override
    public CompletionStage<Void> termination() {
        return task == null ? TERMINATED : task.termination();
    }

    @Override
    public CompletableFuture<?> discardResult() {
        Ending ending = task == null ? null : task.ending();
        if (task == null
                || ending == null
                || ending.outcome() != Outcome.SUCCEEDED
                || !(ending.value() instanceof AutoCloseable
                        || task.options.disposer().isPresent())) {
            return NOTHING_TO_DISPOSE_OF;
        }
        var disposed = new CompletableFuture<Boolean>();
        if (DISPOSAL.compareAndSet(this, null, disposed)) {
            task.domain.lateResults.disposeLater(task.options, ending.value(), disposed);
        }
        return requireNonNull(disposal);
    }
}
