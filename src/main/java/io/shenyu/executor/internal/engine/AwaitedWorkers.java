package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.OwnedThread;
import java.util.concurrent.CompletableFuture;

/**
 * The workers of a domain under test. A task gets a new thread, which inherits nothing, and whoever made it ready waits
 * for that: its submitter, or the thread that freed its slot.
 */
final class AwaitedWorkers extends Workers {
    private final ManualExecution execution;

    AwaitedWorkers(DefaultDomain domain, ManualExecution execution) {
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
        if (hasStack && Thread.currentThread() instanceof Worker worker && equals(worker.workers())) {
            return; // the thread that waits for this one will look for the next task
        }
        Interruption.shield(() -> {
            for (Task<?> task; (task = domain.dispatcher.claimReady()) != null; ) {
                var worker = new Worker(task);
                worker.start();
                worker.done.join();
            }
        });
    }

    private final class Worker extends Thread {
        private final Task<?> task;
        private final CompletableFuture<Void> done = new CompletableFuture<>();

        Worker(Task<?> task) {
            super(null, null, "shenyu-blocking-" + domain.name() + "-test", 0, false);
            this.task = task;
            setDaemon(true);
            setContextClassLoader(execution.loader);
        }

        Workers workers() {
            return AwaitedWorkers.this;
        }

        @Override
        public void run() {
            try {
                AwaitedWorkers.this.run(task);
            } finally {
                done.complete(null);
            }
        }
    }
}
