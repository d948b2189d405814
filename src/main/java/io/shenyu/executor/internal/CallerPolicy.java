package io.shenyu.executor.internal;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a framework knows about a thread in {@code call} or {@code callInline}. Each method runs on that thread. */
public interface CallerPolicy {

    /**
     * Notes that the thread is in a call of this domain, until the result is closed.
     *
     * @param enclosing the domain of the task that makes the call, if any
     */
    @Nullable
    Registration enter(String domain, @Nullable String enclosing);

    /** Returns whether threads like this one are too scarce to wait for a stalled domain. */
    boolean isShortOfThreads();

    /** Gives back what the thread can do without, since its inline call is about to wait for a slot. */
    void beforeWait();

    /**
     * Returns a test of whether a task is held up by something that this thread keeps, or null if it keeps nothing.
     *
     * @param ahead tells the tasks that the thread is queued behind
     */
    @Nullable
    BooleanSupplier holdsUp(Predicate<TaskContext> ahead);

    /** Follows an inline call that was aborted after its code had begun. */
    void afterAbort(Callable<?> code, String name);
}
