package io.shenyu.executor;

import java.util.Optional;
import java.util.concurrent.ThreadFactory;

/**
 * Chooses where the virtual thread of each task comes from, by who submits it.
 *
 * @see Domain.Builder#virtualThreads
 */
@FunctionalInterface
public interface VirtualThreadSource {

    /**
     * Returns the factory for a task that the current thread is submitting, or nothing for an ordinary virtual thread.
     * If this throws, the task fails.
     *
     * <p>The factory is used at most once for that task, on any thread, when the task gets a slot. It must return an
     * unstarted virtual thread that inherits no thread-locals; the executor sets the name and context class loader. If
     * it gives no virtual thread, the task is rejected with {@link TaskRejectedException.Reason#NO_THREAD}.
     *
     * <p>Neither this method nor the factory may block.
     */
    Optional<ThreadFactory> forCurrentThread();

    /**
     * Returns why this source cannot work on this JVM, if it cannot. The executor asks once, when it is built, and
     * then follows its {@link Fallback}.
     */
    default Optional<String> unavailableReason() {
        return Optional.empty();
    }
}
