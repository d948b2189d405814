package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.Discardable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A handle that is its own future. Every way of completing the future from outside cancels the work behind it.
 *
 * <p>Deciding the outcome and completing the future are separate steps, because the first happens under a lock and the
 * second runs callbacks. In between, the outcome is held as a <i>verdict</i>: the value itself, or a {@link Failure}.
 */
abstract class AttachedFuture<T extends @Nullable Object> extends CompletableFuture<T>
        implements TaskHandle<T>, Discardable {

    /** Cancels the work and completes the future with the verdict, unless the outcome is already decided. */
    abstract boolean cancelWith(@Nullable Object verdict);

    /** Returns the exception for a cancellation by a caller. */
    abstract CancellationException newCancellation();

    /** Returns the verdict. The outcome must be decided. */
    abstract @Nullable Object verdict();

    /** Completes the future with the verdict, and so runs its callbacks. Harmless to repeat. */
    @SuppressWarnings({"unchecked", "NullAway"}) // a verdict that is no Failure is a T
    final void publish() {
        Object verdict = verdict();
        if (verdict instanceof Failure failure) {
            super.completeExceptionally(failure.cause());
        } else {
            super.complete((T) verdict);
        }
    }

    @Override
    public final CompletionStage<T> completion() {
        return this;
    }

    @Override
    public final void cancel() {
        if (!isDone()) {
            cancelWith(new Failure(newCancellation()));
        }
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        return (!isDone() && completeExceptionally(newCancellation())) || isCancelled();
    }

    @Override
    public final boolean complete(T value) {
        return completeFromOutside(value);
    }

    @Override
    public final boolean completeExceptionally(Throwable failure) {
        return completeFromOutside(new Failure(requireNonNull(failure)));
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

    private boolean completeFromOutside(@Nullable Object verdict) {
        if (cancelWith(verdict)) {
            return true;
        }
        // A future is done once any of these methods returns, even if the winner has yet to say so.
        if (!isDone()) {
            Interruption.shield(this::publish);
        }
        return false;
    }

    /** The verdict of a handle that completes exceptionally. */
    record Failure(Throwable cause) {}
}
