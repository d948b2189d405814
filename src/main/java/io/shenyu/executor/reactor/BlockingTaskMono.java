package io.shenyu.executor.reactor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Turns a blocking call into a {@link Mono} that is safe to subscribe to, and to cancel, on an event loop. */
public final class BlockingTaskMono {

    private BlockingTaskMono() {}

    /** Is {@link #fromCallable(Domain, Callable, TaskOptions)} with the default options. */
    public static <T> Mono<T> fromCallable(Domain domain, Callable<? extends @Nullable T> task) {
        return fromCallable(domain, task, TaskOptions.defaults());
    }

    /**
     * Returns a {@code Mono} that submits {@code task} once for each subscription, and never before.
     *
     * <p>It emits the result when there is demand, is empty if the result is null, and fails with the task's own
     * throwable or with the domain's rejection, timeout or cancellation. Cancelling the subscription cancels the task.
     *
     * <p>A result that is not emitted goes, once, to the disposer of {@code options} or, without one, to the
     * subscriber's {@linkplain Mono#doOnDiscard discard hook}. The disposer may block: it runs on a thread of the
     * executor.
     *
     * @see ContextAllowList
     */
    public static <T> Mono<T> fromCallable(
            Domain domain, Callable<? extends @Nullable T> task, TaskOptions<? super T> options) {
        return TaskMono.assemble(
                requireNonNull(domain, "domain must not be null"),
                requireNonNull(task, "task must not be null"),
                requireNonNull(options, "options must not be null"));
    }
}
