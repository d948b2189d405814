package io.shenyu.executor;

import java.util.concurrent.Executor;

/** Where a domain's workers run. */
sealed interface WorkerThreads permits WorkerThreads.Alike, SourcedThreads {

    /** Threads of which any can run any task. */
    record Alike(Executor threads) implements WorkerThreads {}
}
