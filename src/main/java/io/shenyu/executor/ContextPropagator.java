package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.engine.Engine;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Carries one piece of the submitter's context to the task. Nothing crosses that no propagator carries.
 *
 * <p>To carry a {@code ScopedValue} on Java 25, capture {@code ScopedValue.where(USER, USER.get())}, and return a
 * wrapper that calls {@code run(task)} on it. If the value can be unbound, check {@code USER.isBound()} first, and
 * return the task as it is.
 */
@FunctionalInterface
public interface ContextPropagator {

    /**
     * Captures context on the submitting thread, and returns a wrapper that installs it, runs {@code task} once on the
     * wrapper's own thread, and cleans up. The executor never interrupts set-up or clean-up, and {@code task} does not
     * throw what the task's code throws.
     *
     * <p>If this method or the wrapper throws, or the wrapper skips the task, the task fails. The wrapper of a task that
     * never starts is not run, so acquire nothing here that needs releasing.
     */
    Runnable wrap(Runnable task);

    /**
     * Returns a propagator that gives each task the submitter's value of {@code local}, then restores the worker's. A
     * value that is exactly one of {@code java.util}'s mutable maps, lists or sets is copied, since its owner may refill
     * it for the next request. Any other is shared.
     */
    static <V extends @Nullable Object> ContextPropagator of(ThreadLocal<V> local) {
        return Engine.propagator(requireNonNull(local, "local must not be null"), null);
    }

    /**
     * Returns a propagator that gives each task a copy of the submitter's value. The copy is made on the submitting
     * thread, and not of null. With {@link UnaryOperator#identity()} the value is shared.
     */
    static <V extends @Nullable Object> ContextPropagator of(ThreadLocal<V> local, UnaryOperator<V> copy) {
        return Engine.propagator(
                requireNonNull(local, "local must not be null"), requireNonNull(copy, "copy must not be null"));
    }
}
