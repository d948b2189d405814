package io.shenyu.executor;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Where a domain's workers run. */
sealed interface WorkerThreads permits WorkerThreads.Alike, SourcedThreads {

    /** Returns a new account of the calls for these workers. */
    WorkerCalls newCalls(ExecutionMode mode);

    /** Returns a task's code, with whatever must be known of the submitting thread to start its worker. */
    <T extends @Nullable Object> Callable<T> onSubmit(Callable<T> code);

    /** Starts one worker, and returns how many more to call: a task that gets no thread passes its slot on. */
    int call(BoundedDomain domain);

    /** Threads of which any can run any task. */
    record Alike(Executor threads) implements WorkerThreads {
        @Override
        public WorkerCalls newCalls(ExecutionMode mode) {
            return new WorkerCalls(mode);
        }

        @Override
        public <T extends @Nullable Object> Callable<T> onSubmit(Callable<T> code) {
            return code;
        }

        @Override
        public int call(BoundedDomain domain) {
            try {
                threads.execute(new Worker(domain, null));
                return 0;
            } catch (Throwable noThread) {
                return domain.rejectForLackOfThread(null, noThread);
            }
        }
    }
}
