package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskTimeoutException;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Runs a task on its caller, and leaves the thread as it was found. */
final class InlineCall {
    private static final long QUICK_NANOS = 16_000;

    private InlineCall() {}

    /**
     * Waits for the task's slot, runs its code, and returns or throws its outcome.
     *
     * @param outer what {@link CurrentTask#OF_THREAD} holds
     */
    static <T extends @Nullable Object> T run(Task<T> task, Callable<T> code, @Nullable Object outer) throws Exception {
        Task<?> enclosing = task.enclosing();
        DeadlineTimer deadlines = task.domain.deadlines;
        boolean begun = false;
        Throwable thrown = null;
        try {
            if (enclosing != null) {
                enclosing.setInlineChild(task);
                if (enclosing.isStopDue(0)) { // read afterwards, so that its cancellation sees the child or is seen
                    task.cancelWithParent();
                }
            }
            begun = begin(task);
            if (begun) {
                T value = null;
                CurrentTask.OF_THREAD.set(task);
                try {
                    value = code.call();
                } catch (Throwable e) {
                    thrown = e;
                }
                CurrentTask.OF_THREAD.set(outer);
                long now = task.domain.now();
                if (task.finish(value, thrown, Delivery.BY_CALLER, now)) {
                    thrown = null;
                    breakConvoy(task, now);
                } else {
                    stop(task, value, thrown);
                }
            }
        } catch (Error e) {
            task.outsideCode = true;
            task.orphaned |= begun;
            task.error = e;
            deadlines.errorNoted = true;
            throw e;
        } finally {
            if (enclosing != null) {
                leave(enclosing);
            }
        }
        task.domain.callers.afterInline(task, code);
        return outcome(task, thrown);
    }

    private static boolean begin(Task<?> task) throws InterruptedException {
        boolean waits = !task.isCallersTurn();
        boolean outOfTurn = waits && task.domain.callers.beforeWait(task);
        if (waits) {
            task.awaitTurnOrOutcome();
        }
        if (task.begin(waits ? task.domain.now() : task.submittedAt())) {
            if (outOfTurn) {
                task.domain.dispatcher.moveBeyondLimit(task);
            }
            return true;
        }
        task.awaitTurnOrOutcome();
        task.publishOnCaller();
        return false;
    }

    /**
     * Callers of quick code queue only because those with the slots have lost their cores. If each came straight back
     * to the queue, that would last for ever, at one change of thread for each call.
     */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void breakConvoy(Task<?> task, long now) {
        if (task.takenAt() != task.submittedAt()
                && now - task.takenAt() < QUICK_NANOS
                && task.domain.dispatcher.isAnyPending()) {
            Thread.yield();
        }
    }

    private static void stop(Task<?> task, @Nullable Object value, @Nullable Throwable thrown) {
        task.leaveCode();
        Interruption.shield(() -> {
            task.publish();
            task.stop(value, thrown);
        });
    }

    /** The call may have swallowed or cleared an interrupt that was meant for the enclosing task too. */
    private static void leave(Task<?> enclosing) {
        enclosing.setInlineChild(null);
        Cancellation cancellation = enclosing.cancellationIfAny();
        if (cancellation != null) {
            cancellation.interruption.sendAgainIfDue();
        }
    }

    private static <T extends @Nullable Object> T outcome(Task<T> task, @Nullable Throwable lateFailure)
            throws Exception {
        Ending ending = requireNonNull(task.ending());
        Throwable ours = ending.failure();
        if (lateFailure != null && (ours instanceof TaskTimeoutException || ours instanceof TaskCancelledException)) {
            ours.initCause(lateFailure);
        }
        return ending.get();
    }
}
