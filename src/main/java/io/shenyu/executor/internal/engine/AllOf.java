package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The fan-out that needs every child, and so fails with the first that fails. */
final class AllOf<T extends @Nullable Object> extends FanOut<T, List<T>> {
    /** Each child sets its own element before it counts down, which publishes it to whoever counts last. */
    private final List<@Nullable T> results;

    private final AtomicInteger missing;

    AllOf(List<? extends TaskHandle<? extends T>> tasks) {
        super(tasks);
        results = new ArrayList<>(Collections.<@Nullable T>nCopies(children.size(), null));
        missing = new AtomicInteger(children.size());
    }

    @Override
    void onSuccess(int child, T value) {
        results.set(child, value);
        missing.decrementAndGet();
    }

    @Override
    @Nullable
    Decision decision() {
        return missing.get() == 0
                ? new Decision(Collections.unmodifiableList(results), null, children)
                : firstFailure();
    }
}
