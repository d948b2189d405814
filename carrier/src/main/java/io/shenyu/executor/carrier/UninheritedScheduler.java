package io.shenyu.executor.carrier;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler of exactly one virtual thread.
 *
 * <p>A virtual thread inherits the scheduler of the one that creates it. So would the JDK's socket pollers, if a task
 * were the first to need them, and the workers of every other virtual domain that a loop submits to. Each thread always
 * submits the same object as its continuation, and ours comes first, so all the others can be sent to the JDK.
 */
final class UninheritedScheduler implements Executor {
    private final Executor carrier;

    /** Set when the thread is started, which happens before it can do anything. */
    private @Nullable Runnable own;

    private UninheritedScheduler(Executor carrier) {
        this.carrier = carrier;
    }

    /** Returns an unstarted virtual thread that runs on the carrier, while those that it creates do not. */
    static Thread newThread(Executor carrier, Runnable body) {
        return JdkInternals.newVirtualThread(new UninheritedScheduler(carrier), body);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void execute(Runnable continuation) {
        if (own == null) {
            own = continuation;
        }
        (continuation == own ? carrier : JdkInternals.SCHEDULER).execute(continuation);
    }
}
