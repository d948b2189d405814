package io.shenyu.executor.internal.engine;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.CallerPolicy;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.io.Serializable;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Applies a {@link CallerPolicy} to one domain, so that the callers in its queue starve nobody. */
final class WaitingCallers {
    /** Not signalled, since a task is held up only once its wait has lasted. At most a pool's worth of callers look. */
    private static final long LOOK_AGAIN_NANOS = 5_000_000;

    /** Spares quick calls a write that all their threads share. */
    private static final long SAME_ANSWER_NANOS = 1_000_000;

    private static final long NEVER = Long.MAX_VALUE;

    private final DefaultDomain domain;

    /** Null unless a framework has set one. */
    volatile @Nullable CallerPolicy policy;

    // The last task that ended in time.
    private volatile long answeredAt;
    private volatile long answerTook;

    private volatile long stalledAfter = NEVER;

    WaitingCallers(DefaultDomain domain) {
        this.domain = domain;
    }

    /**
     * Takes note of a task's outcome. A timeout says more about its caller than about the backend if it was inherited, if
     * other tasks were answered meanwhile, or until an answer is overdue. If two endings race, the next one corrects the
     * verdict.
     */
    void noteEnding(Task<?> task, Ending ending) {
        if (task.nested) {
            return;
        }
        if (!ending.aborted()) {
            if (stalledAfter != NEVER || ending.time() - answeredAt >= SAME_ANSWER_NANOS) {
                answeredAt = ending.time();
                answerTook = ending.time() - task.takenAt();
                stalledAfter = NEVER;
            }
        } else if (ending.outcome() == Outcome.TIMED_OUT && task.hasStarted() && !task.inheritsDeadline()) {
            long overdue = task.takenAt() + answerTook;
            if (task.takenAt() >= answeredAt && overdue < stalledAfter) {
                stalledAfter = overdue;
            }
        }
    }

    boolean isStalled() {
        long after = stalledAfter;
        return after != NEVER && domain.now() > after;
    }

    @Nullable
    Registration enter(@Nullable Task<?> caller) {
        CallerPolicy current = policy;
        return current == null ? null : current.enter(domain.name(), caller == null ? null : caller.domain.name());
    }

    /**
     * Runs before the task's caller parks. It may reject the task, or wait until it has a slot.
     *
     * @return whether the task has been let past the queue
     */
    boolean beforeWait(Task<?> task) {
        CallerPolicy current = policy;
        if (current == null || !task.isWaiting()) {
            return false;
        }
        if (isStalled() && current.isShortOfThreads()) {
            var why = (Supplier<String> & Serializable)
                    () -> "it is stalled, and calls hold most of the server's threads";
            var rejection = new TaskRejectedException(domain.name(), Reason.QUEUE_FULL, why);
            task.refuse(Outcome.REJECTED, rejection, Delivery.BY_CALLER);
            return false;
        }
        return task.isInline() && waitUnlessInTheWay(task, current);
    }

    private boolean waitUnlessInTheWay(Task<?> call, CallerPolicy current) {
        try {
            current.beforeWait();
        } catch (RuntimeException e) {
            Log.warn("A caller of the domain '" + domain.name() + "' could not give back its connection", e);
        }
        BooleanSupplier inTheWay = current.holdsUp(other -> other instanceof CurrentTask own && holdsSlot(own.task()));
        while (inTheWay != null && call.isWaiting() && !Thread.currentThread().isInterrupted()) {
            if (call.accepted && inTheWay.getAsBoolean()) {
                return domain.dispatcher.grantOutOfTurn(call);
            }
            call.parkWhileWaiting(LOOK_AGAIN_NANOS);
        }
        return false;
    }

    /** A task also holds the slots of those that wait for it. */
    private boolean holdsSlot(Task<?> task) {
        return domain.equals(task.domain) || task.waitingParents().stream().anyMatch(this::holdsSlot);
    }

    void afterInline(Task<?> task, Callable<?> code) {
        CallerPolicy current = policy;
        if (current != null && task.isAbortedOnThread()) {
            current.afterAbort(
                    code, TaskName.of(task.options, TaskName.origin(code)).toString());
        }
    }
}
