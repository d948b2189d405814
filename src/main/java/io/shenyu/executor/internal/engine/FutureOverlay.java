package io.shenyu.executor.internal.engine;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Covers the methods that {@code Future} gained in Java 19. Here there are none; the Java 21 overlay has them. */
final class FutureOverlay {
    private FutureOverlay() {}

    abstract static class Base<T extends @Nullable Object> extends CompletableFuture<T> {
        /** Returns the outcome if it has been announced while this future is not yet complete, and else null. */
        abstract @Nullable CompletableFuture<T> announcement();
    }
}
