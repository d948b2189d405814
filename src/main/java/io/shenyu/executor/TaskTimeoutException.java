package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The task passed its deadline. It has no stack trace, which would show only the timer.
 *
 * <p>A deadline is monotonic, and is checked again when the task starts and when it ends.
 */
public final class TaskTimeoutException extends TimeoutException {
    private static final long serialVersionUID = 1L;

    /** The domain's name. */
    private final String domain;

    /** The timeout in force. */
    private final Duration timeout;

    /** Whether the task's code had begun. */
    private final boolean started;

    /** The time from submission to the start, or to the timeout. */
    private final Duration queueWait;

    /** Whether the task had been allowed to commit. */
    private final boolean committed;

    /** The message. */
    private final @Nullable Supplier<String> message;

    /** Creates a timeout, as a fake {@link Domain} might. */
    public TaskTimeoutException(String domain, Duration timeout, boolean started) {
        this(domain, timeout, started, started ? Duration.ZERO : timeout, false, null);
    }

    /** Creates a timeout with all its facts. The message is asked for only if it is printed. */
    public TaskTimeoutException(
            String domain,
            Duration timeout,
            boolean started,
            Duration queueWait,
            boolean committed,
            @Nullable Supplier<String> message) {
        this.domain = requireNonNull(domain, "domain must not be null");
        this.timeout = requireNonNull(timeout, "timeout must not be null");
        this.started = started;
        this.queueWait = requireNonNull(queueWait, "queueWait must not be null");
        this.committed = committed;
        this.message = message;
    }

    /** Returns the name of the task's domain. */
    public String domain() {
        return domain;
    }

    /** Returns the timeout that applied: the task's own, or else its domain's. */
    public Duration timeout() {
        return timeout;
    }

    /** Returns whether the task's code had begun. If not, it never will, and a retry is safe. */
    public boolean started() {
        return started;
    }

    /** Returns the time from submission to the start, or to the timeout if the task never started. */
    public Duration queueWait() {
        return queueWait;
    }

    /**
     * Returns whether the task may have stored something: {@link TaskContext#tryCommit()} had returned true, it had written
     * through a guarded connection, or it had begun an asynchronous call.
     */
    public boolean committed() {
        return committed;
    }

    @Override
    public String getMessage() {
        return message != null
                ? message.get()
                : "Task in domain '" + domain + "' timed out after " + TimeUnit.MILLISECONDS.convert(timeout) + " ms"
                        + (started ? " while running" : " before it started");
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // touches no state
    public Throwable fillInStackTrace() {
        return this;
    }
}
