package io.shenyu.executor.internal.engine;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Lets the methods that {@code Future} gained in Java 19 see an announced outcome, as the older ones do. The base is nested
 * because the jar tool would take those overrides of a top-level class for new API.
 */
@NullMarked
final class FutureOverlay {
    private FutureOverlay() {}

    abstract static class Base<T extends @Nullable Object> extends CompletableFuture<T> {
        /** Returns the outcome if it has been announced while this future is not yet complete, and else null. */
        abstract @Nullable CompletableFuture<T> announcement();

        @Override
        public State state() {
            CompletableFuture<T> outcome = announcement();
            return outcome == null ? super.state() : outcome.state();
        }

        @Override
        public T resultNow() {
            CompletableFuture<T> outcome = announcement();
            return outcome == null ? super.resultNow() : outcome.resultNow();
        }

        @Override
        public Throwable exceptionNow() {
            CompletableFuture<T> outcome = announcement();
            return outcome == null ? super.exceptionNow() : outcome.exceptionNow();
        }
    }
}
