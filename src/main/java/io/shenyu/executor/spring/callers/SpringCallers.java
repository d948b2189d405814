package io.shenyu.executor.spring.callers;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.CallerPolicy;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells the executor what an application's threads hold. Each part is null if the application has no such thing. */
record SpringCallers(
        @Nullable RequestThreads threads,
        @Nullable PoolWaits pools,
        @Nullable CallersTransaction transaction) implements CallerPolicy {

    @Override
    public @Nullable Registration enter(String domain, @Nullable String enclosing) {
        return threads == null ? null : threads.enter(domain, enclosing);
    }

    @Override
    public boolean isShortOfThreads() {
        return threads != null && threads.areScarce();
    }

    @Override
    public void beforeWait() {
        if (transaction != null) {
            transaction.releaseIdleConnections();
        }
    }

    @Override
    public @Nullable BooleanSupplier holdsUp(Predicate<TaskContext> ahead) {
        return pools == null ? null : pools.heldUpByCurrentThread(ahead);
    }

    @Override
    public void afterAbort(Callable<?> code, String name) {
        if (transaction != null) {
            if (!(code instanceof CallersTransaction.HandledByCaller)) {
                transaction.discardWorkOf(name);
            }
            transaction.releaseIdleConnections(); // the guard may be about to close one that the call has left in doubt
        }
    }
}
