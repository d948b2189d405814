package io.shenyu.executor.internal.engine;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A future of a {@link DomainExecutorService}. It is set only after the slot is free, and cancelling it cancels the
 * domain's task. One that {@code shutdownNow} handed back is an ordinary {@link FutureTask}.
 */
class ViewFuture<T extends @Nullable Object> extends FutureTask<T> {
    private final Callable<T> code;
    private final AtomicReference<@Nullable ViewTask> task = new AtomicReference<>();
    private volatile boolean handedBack;

    ViewFuture(Callable<T> code) {
        super(code);
        this.code = code;
    }

    /** Gives this future to its task, and returns false if it is done or has had one. */
    final boolean attach(ViewTask first) {
        return !isDone() && task.compareAndSet(null, first);
    }

    final void detach() {
        handedBack = true;
    }

    final Callable<T> code() {
        return code;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // its code returned a T
    final void finish(@Nullable Object value, @Nullable Throwable failure) {
        if (failure != null) {
            setException(failure);
        } else {
            set((T) value);
        }
    }

    /** Whoever runs this future by hand takes it from the domain, so that its code still runs only once. */
    @Override
    public final void run() {
        ViewTask own = handedBack ? null : task.get();
        if (own != null) {
            if (own.withdraw() == null) {
                return;
            }
            own.stop();
        }
        super.run();
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        // Unless someone else runs this as a plain Runnable, the interrupt is the domain's to send.
        ViewTask own = handedBack ? null : task.get();
        boolean cancelled = super.cancel(mayInterruptIfRunning && own == null);
        if (cancelled && own != null) {
            own.onCancel(mayInterruptIfRunning);
        }
        return cancelled;
    }
}
