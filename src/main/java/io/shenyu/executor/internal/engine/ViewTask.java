package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.WrappedCode;
import io.shenyu.executor.internal.engine.AttachedFuture.Failure;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A task of a {@link DomainExecutorService}, and its future. The future is set only after the slot is free, and
 * cancelling it cancels the domain's task. One that {@code shutdownNow} handed back is an ordinary {@link FutureTask}.
 */
class ViewTask<T extends @Nullable Object> extends FutureTask<T> {
    private static final TaskOptions<Object> NO_DEADLINE =
            TaskOptions.defaults().withTimeout(ChronoUnit.FOREVER.getDuration());

    private final Callable<T> code;

    /** What the caller passed to {@code execute}, or null if it holds this future instead. */
    private final @Nullable Runnable command;

    /** Starting, withdrawing and dropping race for this, so exactly one of them happens. */
    private final AtomicBoolean claimed = new AtomicBoolean();

    private final AtomicBoolean submitted = new AtomicBoolean();
    private volatile @Nullable Handle<?> task;
    private volatile boolean withdrawn;
    private volatile boolean stopRequested;
    private volatile boolean ran;
    private @Nullable Object result;

    ViewTask(Callable<T> code) {
        this(code, null);
    }

    private ViewTask(Callable<T> code, @Nullable Runnable command) {
        super(code);
        this.code = code;
        this.command = command;
    }

    static ViewTask<?> of(Runnable command) {
        return command instanceof ViewTask<?> own && !own.submitted.getAndSet(true)
                ? own
                : new ViewTask<>(Executors.callable(command), command);
    }

    /** Submits this task, or throws why it was refused. Either way, runs {@code onEnd} once nothing of it runs. */
    void submitTo(BoundedDomain domain, Runnable onEnd) {
        Handle<Boolean> admitted = domain.submit(new Performance(), NO_DEADLINE, true);
        boolean refused = admitted.isDone()
                && !(admitted instanceof Task<?> own && own.ticket().outcome() != Outcome.REJECTED);
        if (refused && admitted.result() instanceof Failure refusal && claim()) {
            onEnd.run();
            throw refusal.cause() instanceof TaskRejectedException rejection
                    ? rejection
                    : new RejectedExecutionException(refusal.cause());
        }
        task = admitted;
        if (stopRequested) { // by someone who found no task to cancel yet
            admitted.cancel();
        }
        var unused = admitted.handle((done, failure) -> onCompletion(domain.name(), admitted, failure, onEnd));
    }

    /** Takes this task back and returns what was submitted, unless it has started. */
    @Nullable
    Runnable withdraw() {
        if (!claim()) {
            return null;
        }
        withdrawn = true;
        return command == null ? this : command;
    }

    /** Frees this task's place in the queue or, if it is running, cancels it as the domain does. */
    void stop() {
        stopRequested = true;
        Handle<?> admitted = task;
        if (admitted != null) {
            admitted.cancel();
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        // Unless someone else runs this as a plain Runnable, the interrupt is the domain's to send.
        boolean inDomain = submitted.get() && !withdrawn;
        boolean cancelled = super.cancel(mayInterruptIfRunning && !inDomain);
        if (cancelled && inDomain && (claim() || mayInterruptIfRunning)) {
            stop();
        }
        return cancelled;
    }

    private boolean claim() {
        return !claimed.getAndSet(true);
    }

    private boolean onCompletion(String domain, Handle<?> admitted, @Nullable Throwable failure, Runnable onEnd) {
        Outcome outcome = admitted instanceof Task<?> own ? own.ticket().outcome() : Outcome.REJECTED;
        if (failure != null && claim()) {
            drop(domain, failure);
        } else if (failure instanceof TaskCancelledException cancelled && cancelled.byShutdown()) {
            super.cancel(false);
        }
        if (outcome == Outcome.CANCELLED) {
            // As in the JDK's pools, a task that shutdownNow interrupted still reports how it ended.
            var unused = admitted.termination().thenRun(() -> end(domain, result, onEnd));
        } else {
            end(domain, outcome == Outcome.FAILED ? admitted.result() : result, onEnd);
        }
        return true;
    }

    private void drop(String domain, Throwable reason) {
        Log.warn("Domain '" + domain + "' dropped a task of its ExecutorService, which never ran", reason);
        if (reason instanceof TaskCancelledException) {
            super.cancel(false);
        } else {
            setException(reason);
        }
        if (command instanceof Future<?> future) {
            future.cancel(false);
        }
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // a result that is no Failure is a T
    private void end(String domain, @Nullable Object ending, Runnable onEnd) {
        if (ran && ending instanceof Failure failure) {
            setException(failure.cause());
            if (command != null) {
                Log.warn("A task executed in domain '" + domain + "' failed", failure.cause());
            }
        } else if (ran) {
            set((T) ending);
        }
        onEnd.run();
    }

    private final class Performance implements Callable<Boolean>, WrappedCode {
        @Override
        public Boolean call() throws Exception {
            if (!claim()) {
                return false;
            }
            try {
                result = code.call();
                return true;
            } catch (Throwable failure) {
                result = new Failure(failure);
                throw failure;
            } finally {
                ran = true;
            }
        }

        @Override
        public Object wrapped() {
            return command == null ? code : command;
        }
    }
}
