package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.OwnedThread;

/** The workers of a domain under test: a task runs on its submitter, or if it must wait, on whoever frees a slot. */
final class CallerWorkers extends Workers {
    private final ManualExecution execution;

    /** Whether the thread is one of these workers already, and will look for the next task by itself. */
    private final ThreadLocal<Boolean> working = ThreadLocal.withInitial(() -> false);

    CallerWorkers(DefaultDomain domain, ManualExecution execution) {
        super(domain);
        this.execution = execution;
    }

    @Override
    void onAdmitted(Task<?> task) {
        execution.failIfWanted(task);
    }

    @Override
    void awaitCallbacks() {
        if (!(Thread.currentThread() instanceof OwnedThread)) {
            execution.awaitCallbacks();
        }
    }

    @Override
    void signal(long now, boolean hasStack) {
        if (working.get()) {
            return;
        }
        Object outer = CurrentTask.OF_THREAD.get();
        Interruption.shield(() -> {
            working.set(true);
            try {
                for (Task<?> task; (task = domain.dispatcher.claimReady()) != null; ) {
                    run(task);
                }
            } finally {
                working.remove();
                CurrentTask.OF_THREAD.set(outer);
            }
        });
    }
}
