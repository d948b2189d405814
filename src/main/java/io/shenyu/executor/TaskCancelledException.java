package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CancellationException;

/** The task was cancelled. It has no stack trace, so that cancelling many tasks stays cheap. */
public final class TaskCancelledException extends CancellationException {
    private static final long serialVersionUID = 1L;

    /** The domain's name. */
    private final String domain;

    /** Whether the executor's shutdown cancelled the task. */
    private final boolean byShutdown;

    /** Whether the task had been allowed to commit. */
    private final boolean committed;

    /** Creates a cancellation, as a fake {@link Domain} might. */
    public TaskCancelledException(String domain, boolean byShutdown) {
        this(domain, byShutdown, false);
    }

    /** Creates a cancellation of a task that may have committed. */
    public TaskCancelledException(String domain, boolean byShutdown, boolean committed) {
        this.committed = committed;
        this.domain = requireNonNull(domain, "domain must not be null");
        this.byShutdown = byShutdown;
    }

    /** Returns the name of the task's domain. */
    public String domain() {
        return domain;
    }

    /** Returns whether the executor's shutdown cancelled the task, rather than a caller. */
    public boolean byShutdown() {
        return byShutdown;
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
        return "Task in domain '" + domain + "' was cancelled" + (byShutdown ? " by shutdown" : "")
                + (committed ? ", and may have committed" : "");
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // touches no state
    public Throwable fillInStackTrace() {
        return this;
    }
}
