package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskHandle;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The fan-out that needs one child, and so fails only when all have. */
final class FirstSuccess<T extends @Nullable Object> extends FanOut<T, T> {
    private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();
    private final AtomicInteger chancesLeft;

    FirstSuccess(List<? extends TaskHandle<? extends T>> tasks) {
        super(tasks);
        if (children.isEmpty()) {
            throw new IllegalArgumentException("firstSuccess needs at least one task, but the list is empty");
        }
        chancesLeft = new AtomicInteger(children.size());
    }

    @Override
    void onSuccess(int child, T value) {
        decide(value, List.of(children.get(child)));
    }

    @Override
    void onFailure(Throwable failure) {
        firstFailure.compareAndSet(null, failure);
        if (chancesLeft.decrementAndGet() == 0) {
            decide(new Failure(requireNonNull(firstFailure.get())), List.of());
        }
    }
}
