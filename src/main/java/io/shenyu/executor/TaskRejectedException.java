package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The domain refused the task, which never ran. It has no stack trace, so that overload stays cheap.
 *
 * <p>The message of a full domain counts the slots that cancelled tasks still hold, and names up to three of the
 * busiest keys. With more than 64 live keys, it has the key with the most waiting tasks and a sample of the rest.
 */
public final class TaskRejectedException extends RejectedExecutionException {
    private static final long serialVersionUID = 1L;

    /** The domain's name. */
    private final String domain;

    /** The limit that was hit. */
    private final Reason reason;

    /** The figures behind the reason. */
    private final @Nullable Supplier<String> details;

    /** Creates a rejection, as a fake {@link Domain} might. */
    public TaskRejectedException(String domain, Reason reason) {
        this(domain, reason, null);
    }

    /** Creates a rejection whose message ends in these details. They are asked for only if it is printed. */
    public TaskRejectedException(String domain, Reason reason, @Nullable Supplier<String> details) {
        this.domain = requireNonNull(domain, "domain must not be null");
        this.reason = requireNonNull(reason, "reason must not be null");
        this.details = details;
    }

    /** Returns the name of the domain that refused. */
    public String domain() {
        return domain;
    }

    /** Returns why it refused. */
    public Reason reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return "Domain '" + domain + "' rejected the task (" + reason + ")"
                + (details == null ? "" : ": " + details.get());
    }

    @Override
    @SuppressWarnings("UnsynchronizedOverridesSynchronized") // touches no state
    public Throwable fillInStackTrace() {
        return this;
    }

    /** Why a task was rejected. */
    public enum Reason {
        /** Every place in the queue was taken, and the task found no slot that it may use or gave way to another key. */
        QUEUE_FULL,
        /** The task's retained bytes did not fit the domain's budget, or its key has used up its share of them. */
        MEMORY_LIMIT,
        /**
         * It was {@linkplain Domain.Builder#shedLateTasks shed} with too little time left to finish, or it outwaited {@link
         * Domain.Builder#maxQueueWait}.
         */
        TOO_LATE,
        /** Blocked callbacks have let too many notifications queue up; see {@link TaskHandle}. */
        CALLBACK_BACKLOG,
        /**
         * No thread could be started, and the domain has no worker to wait for. The cause says why. If another thread made
         * the attempt, the handle fails after the submission has returned.
         */
        NO_THREAD,
        /** The executor, or the {@linkplain Domain#newExecutorService() view}, has been shut down. */
        CLOSED
    }
}
