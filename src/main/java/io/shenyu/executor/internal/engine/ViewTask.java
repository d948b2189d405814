package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.WrappedCode;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link DomainExecutorService} was asked to execute: a plain command, or one of its own futures. It is both the
 * code of the domain's task and its receiver, since a future's callback would cost more than the rest of a task.
 */
final class ViewTask implements Callable<Boolean>, WrappedCode, Receiver {
    private static final TaskOptions<Object> NO_DEADLINE =
            TaskOptions.defaults().withTimeout(ChronoUnit.FOREVER.getDuration());

    private static final AtomicIntegerFieldUpdater<ViewTask> CLAIMED =
            AtomicIntegerFieldUpdater.newUpdater(ViewTask.class, "claimed");
    private static final AtomicIntegerFieldUpdater<ViewTask> HAND_OVER =
            AtomicIntegerFieldUpdater.newUpdater(ViewTask.class, "handOver");
    private static final AtomicIntegerFieldUpdater<ViewTask> ENDED =
            AtomicIntegerFieldUpdater.newUpdater(ViewTask.class, "ended");

    // The bits of the hand-over.
    private static final int ACCEPTED = 1;
    private static final int ENDED_BADLY = 2;

    private final DomainExecutorService view;
    private final Runnable command;
    private final @Nullable ViewFuture<?> future;

    /** Starting, withdrawing and dropping race for this, so exactly one of them happens. */
    private volatile int claimed;

    /** A rejection is the submitter's to throw if it comes before {@code execute} has accepted the task. */
    private volatile int handOver;

    private volatile int ended;

    /** Null until it has been admitted. */
    private volatile @Nullable Task<Boolean> task;

    // Published by the task's completion or termination.
    private boolean ran;
    private @Nullable Object value;
    private @Nullable Throwable failure;

    ViewTask(DomainExecutorService view, Runnable command) {
        this.view = view;
        this.command = command;
        this.future = command instanceof ViewFuture<?> own && own.attach(this) ? own : null;
    }

    /** Submits this task, or throws why it was refused. */
    void submitTo(DefaultDomain domain) {
        Task<?> caller = CurrentTask.get();
        Throwable refusal = domain.refuseAtOnce(this, NO_DEADLINE, caller);
        if (refusal == null) {
            var own = new Task<Boolean>(domain, NO_DEADLINE, this, null, false, Durations.FOREVER);
            refusal = domain.admit(own, this, false, caller);
            if (refusal == null) {
                refusal = accept(own);
            }
        }
        if (refusal != null) {
            end();
            throw refusal instanceof TaskRejectedException rejection
                    ? rejection
                    : new RejectedExecutionException(refusal);
        }
    }

    private @Nullable Throwable accept(Task<Boolean> admitted) {
        task = admitted;
        if (future != null && future.isCancelled()) {
            onCancel(false); // that cancel found no task
        }
        if (mark(ACCEPTED) == ENDED_BADLY) {
            Ending ending = requireNonNull(admitted.ending());
            if (ending.outcome() == Outcome.REJECTED && claim()) {
                return ending.failure();
            }
            endBadlyLater(admitted);
        }
        return null;
    }

    private int mark(int step) {
        return HAND_OVER.getAndAccumulate(this, step, (before, bit) -> before | bit);
    }

    @Override
    public Boolean call() throws Exception {
        if (!claim()) {
            requireNonNull(CurrentTask.get()).cancel(false, Delivery.BY_CALLER); // the claimant is about to
            return false;
        }
        ran = true;
        try {
            if (future == null) {
                command.run();
            } else {
                value = future.code().call();
            }
            return true;
        } catch (Throwable e) {
            failure = e;
            throw e;
        }
    }

    @Override
    public Object wrapped() {
        return future == null ? command : future.code();
    }

    boolean isOf(DomainExecutorService executor) {
        return view.equals(executor);
    }

    /** Takes this task back and returns what was submitted, unless it has started. */
    @Nullable
    Runnable withdraw() {
        if (!claim()) {
            return null;
        }
        if (future != null) {
            future.detach();
        }
        return command;
    }

    /** Follows the cancellation of its future. */
    void onCancel(boolean mayInterruptIfRunning) {
        if (task != null && (claim() || mayInterruptIfRunning)) {
            stop();
        }
    }

    /** Frees this task's place in the queue or, if it is running, cancels it as the domain does. */
    void stop() {
        Task<Boolean> own = task;
        if (own != null) {
            own.cancel(false, Delivery.BY_CALLER);
        }
    }

    /** Tells the view, once, that nothing of this task runs. */
    void end() {
        if (ENDED.compareAndSet(this, 0, 1)) {
            view.countEnd();
        }
    }

    private boolean claim() {
        return CLAIMED.compareAndSet(this, 0, 1);
    }

    @Override
    public void receive(Ending ending) {
        if (ending.outcome() == Outcome.SUCCEEDED) {
            report(null);
        } else if (mark(ENDED_BADLY) == ACCEPTED) {
            endBadlyLater(requireNonNull(task));
        }
    }

    @Override
    public boolean isDone() {
        return ended == 1 || (handOver & ENDED_BADLY) != 0;
    }

    @Override
    public boolean hasCallbacks() {
        return false;
    }

    /** It logs, and so may block. */
    private void endBadlyLater(Task<Boolean> own) {
        own.domain.callbacks.completions.post(() -> {
            Ending ending = requireNonNull(own.ending());
            Throwable reason = requireNonNull(ending.failure());
            if (claim()) {
                drop(own.domain.name(), reason);
            } else if (future != null && reason instanceof TaskCancelledException cancelled && cancelled.byShutdown()) {
                future.cancel(false);
            }
            if (ending.outcome() == Outcome.CANCELLED) {
                // As in the JDK's pools, a task that shutdownNow interrupted still reports how it ended.
                var unused = own.termination().thenRun(() -> report(failure));
            } else {
                report(reason);
            }
        });
    }

    private void drop(String domain, Throwable reason) {
        Log.warn("Domain '" + domain + "' dropped a task of its ExecutorService, which never ran", reason);
        if (future != null && !(reason instanceof TaskCancelledException)) {
            future.finish(null, reason);
        } else if (command instanceof Future<?> other) {
            other.cancel(false);
        }
    }

    private void report(@Nullable Throwable thrown) {
        if (ran && future != null) {
            future.finish(value, thrown);
        } else if (ran && thrown != null) {
            Log.warn("A task executed in domain '" + requireNonNull(task).domain.name() + "' failed", thrown);
        }
        end();
    }
}
