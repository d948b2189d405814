package io.shenyu.executor.reactor;

import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskOptions.Disposer;
import io.shenyu.executor.internal.Discardable;
import io.shenyu.executor.internal.Log;
import java.util.concurrent.RejectedExecutionException;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** Sends a result that no subscriber will see to the disposer or, without one, to Reactor's discard hook. */
final class UndeliveredResults {

    /** Reactor does not publish this key, but will write it into an empty context. */
    private static final Object DISCARD_HOOK = Operators.enableOnDiscard(Context.empty(), value -> {}).stream()
            .findFirst()
            .orElseThrow()
            .getKey();

    private UndeliveredResults() {}

    /** Returns options that also cover a result that the task returns after its cancellation or deadline. */
    static <T> TaskOptions<? super T> routeLateOnes(TaskOptions<? super T> options, Context context) {
        if (context.hasKey(DISCARD_HOOK) && options.disposer().isEmpty()) {
            return options.<T>withDisposer(late -> Operators.onDiscard(late, context));
        }
        return options;
    }

    /** Covers a result that the domain had already delivered to the subscription. */
    static <T> void discard(T result, TaskHandle<?> handle, TaskOptions<? super T> options, Context context) {
        Disposer<? super T> disposer = options.disposer().orElse(null);
        if (disposer == null && context.hasKey(DISCARD_HOOK)) {
            Operators.onDiscard(result, context);
        } else if (handle instanceof Discardable ours) {
            // A disposer may block, and the thread that cancels is usually an event loop. That could even park in
            // Schedulers.boundedElastic(), when two threads race to create it.
            var unused = ours.discardResult();
        } else if (disposer != null) {
            disposeForForeignHandle(result, disposer);
        }
    }

    private static <T> void disposeForForeignHandle(T result, Disposer<? super T> disposer) {
        try {
            Schedulers.boundedElastic().schedule(() -> dispose(result, disposer));
        } catch (RejectedExecutionException saturated) {
            dispose(result, disposer);
        }
    }

    private static <T> void dispose(T result, Disposer<? super T> disposer) {
        try {
            disposer.dispose(result);
        } catch (Throwable failure) {
            Log.warn("A disposer failed", failure);
        }
    }
}
