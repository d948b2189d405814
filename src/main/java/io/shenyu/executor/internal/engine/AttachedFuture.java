package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.internal.Discardable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An ordinary future that is also a handle, and is attached to its work: every way of completing it from outside cancels
 * that work.
 *
 * <p>Waiting is structured. A task that waits for a handle which it made cancels that handle if it is aborted, and shares
 * in its commits.
 */
abstract class AttachedFuture<T extends @Nullable Object> extends CompletableFuture<T>
        implements TaskHandle<T>, Discardable {
    private static final Registration NOT_A_PARENT = () -> {};
    private static final CompletableFuture<?> AT_ONCE = completedFuture(true);

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<AttachedFuture, @Nullable AttachedFuture> FAN_OUT =
            AtomicReferenceFieldUpdater.newUpdater(AttachedFuture.class, AttachedFuture.class, "fanOut");

    /** Stands for the task that made this handle. That task itself would keep all its ancestors alive. */
    private final @Nullable Object maker;

    /** That task, while it waits for this handle. */
    private volatile @Nullable Task<?> waitingParent;

    private volatile @Nullable AttachedFuture<?> fanOut;

    AttachedFuture(@Nullable Task<?> maker) {
        this.maker = maker == null ? null : maker.identity();
    }

    // Each of these two leaves this future complete, also if the outcome had been decided otherwise and it returns
    // false.

    abstract boolean cancelWork();

    abstract boolean cancelWorkWith(@Nullable Object value, @Nullable Throwable failure);

    /** Cancels the work for someone else, whose thread must not run this future's callbacks. */
    abstract void cancelWorkLater();

    abstract void shareCommitsWith(Task<?> waiter);

    /** Lets a moment pass, where that is likely to be quicker than parking. */
    void awaitBriefly() {}

    /** Returns what a waiting thread parks on first. It never fails. */
    CompletableFuture<?> wakeUp() {
        return AT_ONCE;
    }

    /** Completes this future, if that is what the thread was woken for. */
    void afterWakeUp() {}

    /** Completes the future, and so runs its callbacks. */
    @SuppressWarnings({"unchecked", "NullAway"}) // the work's value is a T
    final void publish(@Nullable Object value, @Nullable Throwable failure) {
        while (true) {
            try {
                boolean unused = failure != null ? super.completeExceptionally(failure) : super.complete((T) value);
                return;
            } catch (Exception fromGetMessage) {
                // A stage that wraps a failure asks it for its message. If that throws, the other stages still must
                // run.
            }
        }
    }

    /** Returns what a stage failed with. A derived stage wraps the failure of its source. */
    static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    @Override
    public final CompletionStage<T> completion() {
        return this;
    }

    // Completing from outside.

    @Override
    public final void cancel() {
        if (!isDone()) {
            cancelWork();
        }
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        cancel();
        return isCancelled();
    }

    @Override
    public final boolean complete(T value) {
        return !isDone() && cancelWorkWith(value, null);
    }

    @Override
    public final boolean completeExceptionally(Throwable failure) {
        requireNonNull(failure);
        return !isDone() && cancelWorkWith(null, failure);
    }

    // The inherited method sets the result without calling complete().
    @Override
    public final CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
        var unused = supplyAsync(supplier, executor)
                .handle((value, failure) -> failure == null ? complete(value) : completeExceptionally(failure));
        return this;
    }

    @Override
    public final void obtrudeValue(T value) {
        throw new UnsupportedOperationException("A task's outcome cannot be overwritten");
    }

    @Override
    public final void obtrudeException(Throwable failure) {
        throw new UnsupportedOperationException("A task's outcome cannot be overwritten");
    }

    // Waiting.

    @Override
    public final T join() {
        try (Registration wait = beginWait()) {
            wakeUp().join();
            afterWakeUp();
            return super.join();
        }
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        try (Registration wait = beginWait()) {
            try {
                wakeUp().get();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt(); // it counts only if this future is still not done
            }
            afterWakeUp();
            return super.get();
        }
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        try (Registration wait = beginWait()) {
            long end = System.nanoTime() + Math.max(0, unit.toNanos(timeout));
            try {
                wakeUp().get(timeout, unit);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (TimeoutException e) {
                // This future may be done all the same, with a callback holding up the stage.
            }
            afterWakeUp();
            return super.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }

    private Registration beginWait() {
        Task<?> parent = maker == null ? null : CurrentTask.get();
        Task<?> own = parent;
        while (own != null && !own.identity().equals(maker)) {
            own = own.enclosing();
        }
        if (parent == null || own == null) {
            if (!isDone()) {
                awaitBriefly();
            }
            return NOT_A_PARENT;
        }
        waitingParent = parent;
        shareCommitsWith(parent); // afterwards, so that a commit sees the parent or the parent sees the commit
        Registration hook = parent.onCancel(this::cancelWorkLater);
        return () -> {
            hook.close();
            waitingParent = null;
        };
    }

    /** Returns the tasks that wait for this handle, or for a fan-out that it is in. */
    public final List<Task<?>> waitingParents() {
        List<Task<?>> parents = new ArrayList<>();
        for (AttachedFuture<?> handle = this; handle != null; handle = handle.fanOut) {
            Task<?> parent = handle.waitingParent;
            if (parent != null) {
                parents.add(parent);
            }
        }
        return parents;
    }

    /** Gives this handle to a fan-out, and returns false if another has it. */
    final boolean belongTo(AttachedFuture<?> owner) {
        return FAN_OUT.compareAndSet(this, null, owner) || owner.equals(fanOut);
    }

    final void leave(AttachedFuture<?> owner) {
        FAN_OUT.compareAndSet(this, owner, null);
    }
}
