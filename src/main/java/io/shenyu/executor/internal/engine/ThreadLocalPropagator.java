package io.shenyu.executor.internal.engine;

import io.shenyu.executor.ContextPropagator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Carries the value of one thread-local. */
record ThreadLocalPropagator<V extends @Nullable Object>(ThreadLocal<V> local, UnaryOperator<V> copy)
        implements ContextPropagator {
    @Override
    public Runnable wrap(Runnable task) {
        V own = local.get();
        V captured = own == null ? own : copy.apply(own);
        return () -> {
            V previous = local.get();
            local.set(captured);
            try {
                task.run();
            } finally {
                local.set(previous);
            }
        };
    }
}
