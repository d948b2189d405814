package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.AwaitedReplies;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The code of a task that lasts until the stage which it returns has ended. The worker and the reply race, and the second
 * of them ends the task. If the reply of an aborted task is overdue, the timer takes its place. It is its own callback,
 * because a great many may be in flight.
 */
final class AsyncCall<T extends @Nullable Object>
        implements Callable<T>, BiFunction<T, @Nullable Throwable, @Nullable Void> {
    private static final int PATIENCE_IN_TIMEOUTS = 5;
    private static final long LEAST_PATIENCE_NANOS = 5_000_000_000L;

    // Who can arrive.
    private static final int WORKER = 1;
    private static final int REPLY = 2;
    private static final int TIMER = 4;

    @SuppressWarnings("rawtypes")
    private static final AtomicIntegerFieldUpdater<AsyncCall> ARRIVED =
            AtomicIntegerFieldUpdater.newUpdater(AsyncCall.class, "arrived");

    /** Names the task, so that its code can be let go, with all that it holds, while the reply is awaited. */
    final Class<?> origin;

    private final Task<T> task;

    /** Null once there is a stage to wait for. Only the worker uses this. */
    private @Nullable Callable<? extends CompletionStage<? extends T>> start;

    /** The sum of those who have come. It publishes the reply. */
    private volatile int arrived;

    /** The value, or a {@link Failed}. One field, since there may be a great many calls. */
    private @Nullable Object reply;

    AsyncCall(Task<T> task, Callable<? extends CompletionStage<? extends T>> start) {
        this.task = task;
        this.start = start;
        this.origin = TaskName.origin(start);
    }

    @Override
    @SuppressWarnings("NullAway") // the task's result is the reply
    public T call() throws Exception {
        var code = requireNonNull(start);
        task.noteUnseenWork();
        var stage = requireNonNull(code.call(), "An asynchronous task must return a stage, but returned null");
        var unused = stage.handle(this);
        start = null;
        return null;
    }

    /** Lets the worker go, and returns true, if there is a stage. If that has ended already, so does the task. */
    boolean leaveWorker(@Nullable Throwable fromPropagator, long now) {
        if (start != null) {
            return false;
        }
        if (fromPropagator != null) {
            Log.warn(
                    "A ContextPropagator in domain '" + task.domain.name() + "' failed after its call had started",
                    fromPropagator);
        }
        task.leaveThread();
        if (ARRIVED.addAndGet(this, WORKER) == WORKER + REPLY) {
            Workers.end(task, value(), failure(), now);
        }
        return true;
    }

    /** Takes the reply, on what may be an event loop or the thread of another request. */
    @Override
    public @Nullable Void apply(T value, @Nullable Throwable failure) {
        DeadlineTimer deadlines = task.domain.deadlines;
        try {
            reply = failure == null ? value : new Failed(AttachedFuture.unwrap(failure));
            int before = ARRIVED.getAndAdd(this, REPLY);
            if (before == WORKER + TIMER) {
                task.domain.callbacks.hooks.post(this::discardReply);
                task.domain.workers.awaitCallbacks();
            } else if (before == WORKER) {
                if (!task.finish(value, failure(), Delivery.AFTER_REPLY, task.domain.now())) {
                    task.post(task.domain.callbacks.background, () -> stopLate(value(), failure()));
                }
                task.domain.workers.awaitCallbacks();
            }
        } catch (Throwable e) {
            task.orphaned = true;
            task.error = e;
            deadlines.errorNoted = true;
        }
        return null;
    }

    /** Returns how long an aborted task waits for its stage. */
    long patience() {
        long timeout = Math.max(
                task.domain.timeoutOf(task.options),
                task.domain.dispatcher.limits().timeoutNanos());
        long capped = Math.min(timeout, Durations.FOREVER / PATIENCE_IN_TIMEOUTS);
        return Math.max(LEAST_PATIENCE_NANOS, PATIENCE_IN_TIMEOUTS * capped);
    }

    /** Frees the slot, unless the code still runs or a reply is sure to come. The stage may be shared, and is left alone. */
    boolean tryGiveUp() {
        if (AwaitedReplies.any(new CurrentTask(task)) || !ARRIVED.compareAndSet(this, WORKER, WORKER + TIMER)) {
            return false;
        }
        task.post(task.domain.callbacks.background, () -> {
            stopLate(null, null);
            logLoss();
        });
        return true;
    }

    private void logLoss() {
        String count = task.domain.log.claim("lost replies");
        if (count != null) {
            task.domain.log.warnLater("Task " + name() + " in domain '" + task.domain.name()
                    + "' was cancelled or timed out, and its stage is still pending "
                    + Durations.format(Duration.ofNanos(patience()))
                    + " later" + count
                    + ". Its slot is free again. Give the client a timeout of its own, or stop the call"
                    + " in a hook (TaskContext.onCancel).");
        }
    }

    private void discardReply() {
        task.domain.lateResults.dispose(task.options, value());
        Throwable failure = failure();
        if (failure != null && !task.cancellation().interruption.isEchoedBy(failure)) {
            task.domain.lateResults.logFailure(name(), failure);
        }
    }

    /** The task forgets this call when it is released. */
    private TaskName name() {
        return TaskName.of(task.options, origin);
    }

    private @Nullable Object value() {
        return reply instanceof Failed ? null : reply;
    }

    private @Nullable Throwable failure() {
        return reply instanceof Failed failed ? failed.cause : null;
    }

    private void stopLate(@Nullable Object value, @Nullable Throwable failure) {
        task.orphaned = true; // in advance, since an error would come to the task without it
        task.stop(value, failure);
        task.domain.workers.signal(task.domain.now(), true);
    }

    private record Failed(Throwable cause) {}
}
