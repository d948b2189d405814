package io.shenyu.executor.internal.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The handle of a task that was never admitted. It is complete from the start. */
final class Refusal<T extends @Nullable Object> extends Handle<T> {
    private static final CompletionStage<Void> TERMINATED = completedStage(null);

    private final Failure failure;

    Refusal(Throwable cause) {
        super(null);
        this.failure = new Failure(cause);
        publish();
    }

    @Override
    public CompletionStage<Void> termination() {
        return TERMINATED;
    }

    @Override
    public CompletableFuture<?> discardResult() {
        return LateResults.NOTHING_TO_DO;
    }

    @Override
    boolean cancelWith(@Nullable Object result) {
        return false;
    }

    @Override
    Object result() {
        return failure;
    }

    @Override
    boolean mayHaveCommitted() {
        return false;
    }

    @Override
    @Nullable
    Notifier notifier() {
        return null;
    }
}
