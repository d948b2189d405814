package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.ContextPropagator;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.WrappedCode;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A task's code inside its propagators' wrappers. Only the code itself can be interrupted or counts as started. */
final class PropagatedCall<T extends @Nullable Object> implements Callable<T>, WrappedCode {
    private final Task<T> task;
    private final Callable<T> code;
    private final Runnable wrapper;

    /** The worker, while the wrappers may still run the code. Other threads never find themselves here. */
    private @Nullable Thread allowedThread;

    private boolean reached;
    private @Nullable T result;
    private @Nullable Throwable failure;

    /** Captures the current thread's context. */
    PropagatedCall(Task<T> task, Callable<T> code, List<ContextPropagator> propagators) {
        this.task = task;
        this.code = code;
        Runnable wrapped = this::runCode;
        for (int i = propagators.size() - 1; i >= 0; i--) {
            wrapped = requireNonNull(propagators.get(i).wrap(wrapped), "A ContextPropagator's wrap() returned null");
        }
        this.wrapper = wrapped;
    }

    @Override
    @SuppressWarnings("NullAway") // the result is what the code returned
    public T call() {
        allowedThread = Thread.currentThread();
        try {
            wrapper.run();
        } catch (Throwable wrapperFailure) {
            onWrapperFailure(wrapperFailure);
        }
        allowedThread = null;
        if (failure != null) {
            throw Ending.<RuntimeException>rethrow(failure);
        }
        if (!reached) {
            throw new IllegalStateException("A ContextPropagator's wrapper did not run the task on its own thread");
        }
        return result;
    }

    @Override
    public Object wrapped() {
        return code;
    }

    private void runCode() {
        if (!Thread.currentThread().equals(allowedThread)) {
            throw new IllegalStateException("A ContextPropagator's wrapper must run the task once, on its own thread");
        }
        allowedThread = null;
        reached = true;
        if (task.enterCode()) {
            try {
                result = code.call();
            } catch (Throwable e) {
                failure = e;
            }
            task.leaveCode();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void onWrapperFailure(Throwable wrapperFailure) {
        if (failure == null) {
            failure = wrapperFailure;
            Thread.interrupted();
            task.domain.lateResults.dispose(task.options, result);
        } else if (failure != wrapperFailure) {
            // The task's own exception may be shared, and is not ours to add to.
            Log.warn(
                    "A ContextPropagator in domain '" + task.domain.name() + "' failed after its task had",
                    wrapperFailure);
        }
    }
}
