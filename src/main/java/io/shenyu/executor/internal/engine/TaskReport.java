package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskListener;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What the listeners are to hear of one task. Each event is told once, however often it is asked for. */
final class TaskReport {
    private static final int COMPLETING = 1;
    private static final int COMPLETED = 2;
    private static final int STOPPED = 4;

    private final List<TaskListener> listeners;
    private final DecidedTask completion;
    private final AtomicInteger progress;

    /** Published by {@link #STOPPED}. */
    private DecidedTask termination;

    TaskReport(List<TaskListener> listeners, DecidedTask completion, boolean stopping) {
        this.listeners = listeners;
        this.completion = completion;
        this.termination = completion;
        this.progress = new AtomicInteger(stopping ? 0 : STOPPED);
    }

    void reportCompletion() {
        if ((mark(COMPLETING) & COMPLETING) == 0) {
            for (int i = 0; i < listeners.size(); i++) {
                listeners.get(i).onCompletion(completion);
            }
            reportTerminationIfLast(COMPLETED, STOPPED);
        }
    }

    void reportStopped(@Nullable Throwable lateFailure, long now) {
        termination = completion.stoppedAt(now, lateFailure);
        reportTerminationIfLast(STOPPED, COMPLETED);
    }

    /** A stopping task completes and stops on different threads; the second of them reports the termination. */
    private void reportTerminationIfLast(int step, int other) {
        if ((mark(step) & (step | other)) == other) {
            for (int i = 0; i < listeners.size(); i++) {
                listeners.get(i).onTermination(termination);
            }
        }
    }

    private int mark(int step) {
        return progress.getAndAccumulate(step, (before, bit) -> before | bit);
    }
}
