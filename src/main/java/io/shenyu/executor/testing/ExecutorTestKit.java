package io.shenyu.executor.testing;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Registration;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.engine.ExecutorSettings;
import io.shenyu.executor.internal.engine.ManualExecution;
import java.lang.reflect.Method;
import java.time.Duration;

/**
 * An executor for tests, with the real limits, deadlines and statistics.
 *
 * <p>Each task runs where it would in production: an inline call on its caller, and any other on another thread. Its
 * submitter waits until it has run, or if it has to queue, the thread that frees a slot does. Time stands still until the test {@linkplain #advance moves
 * it}, so a breakpoint causes no timeout, and no test needs to sleep. A shutdown runs through its grace period at once.
 */
public final class ExecutorTestKit implements AutoCloseable {
    private final ManualExecution execution = new ManualExecution();
    private final BlockingTaskExecutor executor;

    private ExecutorTestKit(ExecutorSettings settings) {
        executor = execution.start(settings);
    }

    /** Builds the executor that the builder describes, in place of its {@code build()}. */
    public static ExecutorTestKit of(BlockingTaskExecutor.Builder builder) {
        requireNonNull(builder, "builder must not be null");
        try {
            // Private, so that no internal type appears in the builder's API.
            Method settings = BlockingTaskExecutor.Builder.class.getDeclaredMethod("settings");
            settings.setAccessible(true);
            return new ExecutorTestKit((ExecutorSettings) settings.invoke(builder));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The builder has no settings to read", e);
        }
    }

    /** Returns the executor to hand to the code under test. */
    public BlockingTaskExecutor executor() {
        return executor;
    }

    /**
     * Moves the clock on. When this returns, the deadlines on the way have passed, and their hooks and callbacks have
     * run. Call it inside a task, such as from a mock's answer, to make that task slow.
     *
     * @throws IllegalArgumentException if the time is negative
     */
    public void advance(Duration time) {
        if (requireNonNull(time, "time must not be null").isNegative()) {
            throw new IllegalArgumentException("time must be zero or more, but was " + time);
        }
        execution.advance(Durations.nanos(time));
    }

    /**
     * Makes each new task of the domain time out at once, unstarted, until the result is closed. The clock stays where it
     * is.
     *
     * @throws IllegalArgumentException if there is no such domain
     */
    public Registration timeOutCalls(String domain) {
        return execution.timeOut(executor.domain(domain).name());
    }

    /**
     * Makes the domain reject each new task as if it were full, until the result is closed.
     *
     * @throws IllegalArgumentException if there is no such domain
     */
    public Registration rejectCalls(String domain) {
        return execution.reject(executor.domain(domain).name());
    }

    /** Closes the executor. */
    @Override
    public void close() {
        executor.close();
    }
}
