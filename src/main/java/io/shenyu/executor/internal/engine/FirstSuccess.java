package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskHandle;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The fan-out that needs one child, and so fails only when all have. */
final class FirstSuccess<T extends @Nullable Object> extends FanOut<T, T> {
    private final AtomicInteger chancesLeft;
    private final AtomicInteger successes = new AtomicInteger();
    private @Nullable T result;

    /** The child whose result that is. It publishes the result. */
    private volatile int winner = -1;

    FirstSuccess(List<? extends TaskHandle<? extends T>> tasks) {
        super(tasks);
        if (children.isEmpty()) {
            throw new IllegalArgumentException("firstSuccess needs at least one task, but the list is empty");
        }
        chancesLeft = new AtomicInteger(children.size());
    }

    @Override
    void onSuccess(int child, T value) {
        if (successes.incrementAndGet() == 1) {
            result = value;
            winner = child;
        }
    }

    @Override
    void onFailure() {
        chancesLeft.decrementAndGet();
    }

    @Override
    @Nullable
    Decision decision() {
        if (winner >= 0) {
            return new Decision(result, null, List.of(children.get(winner)));
        }
        return chancesLeft.get() == 0 ? firstFailure() : null;
    }
}
