package io.shenyu.executor;

import io.shenyu.executor.internal.engine.Engine;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A submitted task. Its outcome can be decided while its code still runs, so there are two stages to wait for.
 *
 * <p>A task that waits, in {@code get} or {@code join}, for a handle that it submitted or combined itself cancels that
 * handle if it is cancelled or times out.
 *
 * <p>Callbacks run on the worker that finished the task or on a platform delivery thread. As with any future, they also run
 * on a thread that cancels or completes it, and may on one that waits for it or attaches them late. A callback that blocks delays no deadline and no
 * task's start. Per domain, at most 192 of the executor's threads are inside callbacks: 64 workers, 64 threads that
 * deliver completions and 64 that deliver terminations. Past that, notifications queue, and when 1,024 have queued the
 * domain rejects new tasks.
 *
 * <p>Which thread runs the listeners, and then the callbacks, depends on how the task ended:
 *
 * <ul>
 *   <li>It returned or threw: its worker, or the caller of an inline call.
 *   <li>It was cancelled, or its future was completed: the thread that did that. The future is done when that call
 *       returns.
 *   <li>It was rejected at {@code submit}: the submitter.
 *   <li>By its deadline, an eviction, the reply to {@code submitAsync}, the shutdown, or a cancel from its parent or
 *       fan-out: a delivery thread.
 * </ul>
 *
 * @param <T> the type of the result
 */
public interface TaskHandle<T extends @Nullable Object> {

    /**
     * Completes when the outcome is decided: with the task's own value or throwable, or with {@link
     * TaskRejectedException}, {@link TaskTimeoutException} or {@link TaskCancelledException}. Stages attached directly
     * see these unwrapped.
     *
     * <p>{@code toCompletableFuture()} is attached to the task: cancelling or completing it, as {@code orTimeout} does,
     * cancels the task and keeps the caller's value. Cancelling a derived stage does not reach the task.
     */
    CompletionStage<T> completion();

    /**
     * Completes normally when the task's code, propagators, hooks and disposer have ended and its slot and bytes are
     * free, or when it is certain never to start. It cannot be completed from outside.
     */
    CompletionStage<Void> termination();

    /**
     * Cancels the task, unless its outcome is decided. The handle completes at once. A queued task never runs; a running
     * one has its {@linkplain TaskContext#onCancel hooks} run and is then interrupted, by other threads, and keeps its
     * slot until it has really returned.
     */
    void cancel();

    /**
     * Succeeds with every result, in input order, or fails with the first failure and cancels the rest.
     *
     * <p>The returned handle takes no slot and owns its children: cancelling it cancels them, and it terminates when all
     * of them have. By then each result that it did not return has gone to that child's {@linkplain
     * TaskOptions#withDisposer disposer}, even if the child's own completion carried it. Children that are not this
     * library's handles are only cancelled.
     *
     * <p>Only the first failure is reported. Its {@code committed()} describes that child alone; the others may have
     * committed.
     *
     * @throws IllegalArgumentException if a handle is in another fan-out, or they would be nested more than 128 deep
     */
    static <T extends @Nullable Object> TaskHandle<List<T>> all(List<? extends TaskHandle<? extends T>> tasks) {
        return Engine.all(tasks);
    }

    /**
     * Succeeds with the first result and cancels the rest. If all fail, it fails with the first failure; the others
     * reach only the listeners. It owns its children as {@link #all} does.
     *
     * @throws IllegalArgumentException if the list is empty, or as {@link #all} does
     */
    static <T extends @Nullable Object> TaskHandle<T> firstSuccess(List<? extends TaskHandle<? extends T>> tasks) {
        return Engine.firstSuccess(tasks);
    }
}
