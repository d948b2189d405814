package io.shenyu.executor.reactor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Runs a call in a domain, as a {@link Mono} that is safe to subscribe to, and to cancel, on an event loop.
 *
 * <p>It needs {@code reactor-core} 3.6 or later. These rules hold for both methods:
 *
 * <ul>
 *   <li>Signals usually come on one of the executor's threads, but a rejection comes on the thread that subscribed.
 *   <li>If the task had failed just before its subscriber cancelled, that error goes to Reactor's
 *       {@code onErrorDropped} hook.
 *   <li>With {@code defer}, the disposer also gets a value that the inner {@code Mono} produces after it was disposed
 *       of. Whatever its operators were already holding goes to the discard hook.
 *   <li>With a {@link Domain} of your own that wraps the executor's handles, the disposer may run on
 *       {@code Schedulers.boundedElastic()}. Should that scheduler be full, it runs on the thread that cancelled.
 * </ul>
 */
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
        requireNonNull(domain, "domain must not be null");
        requireNonNull(task, "task must not be null");
        requireNonNull(options, "options must not be null");
        return TaskMono.<T>assemble((routed, context) -> domain.submit(task, routed), options);
    }

    /** Is {@link #defer(Domain, Callable, TaskOptions)} with the default options. */
    public static <T> Mono<T> defer(Domain domain, Callable<? extends Mono<? extends T>> start) {
        return defer(domain, start, TaskOptions.defaults());
    }

    /**
     * Returns a {@code Mono} that, for each subscription, submits a task which calls {@code start} and subscribes to the
     * {@code Mono} that it returns. Both happen on a worker, and may block. The inner {@code Mono} sees the subscriber's
     * context.
     *
     * <p>The task then holds its slot, its bytes and its deadline, but no thread, until the inner {@code Mono} emits,
     * completes or fails. A cancel or the deadline disposes of the inner {@code Mono} and frees the slot. If either comes
     * while {@code start} is running, the inner {@code Mono} is not started.
     *
     * <p>Signals, and results that are not emitted, are as for {@link #fromCallable(Domain, Callable, TaskOptions)}.
     */
    public static <T> Mono<T> defer(
            Domain domain, Callable<? extends Mono<? extends T>> start, TaskOptions<? super T> options) {
        requireNonNull(domain, "domain must not be null");
        requireNonNull(start, "start must not be null");
        requireNonNull(options, "options must not be null");
        return TaskMono.<T>assemble(
                (routed, context) -> domain.<T>submitAsync(new DeferredCall<T>(start, options, context), routed),
                options);
    }
}
