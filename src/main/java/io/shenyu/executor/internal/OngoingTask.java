package io.shenyu.executor.internal;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What every task's context offers to our adapters. */
public interface OngoingTask extends TaskContext {

    /** Returns whether the task goes on after its code has returned, until the stage that the code returned has ended. */
    boolean isAsynchronous();

    /** Returns whether the task runs on its caller's thread. */
    boolean isInline();

    /** Returns whether the task's interrupt has been sent, and may stop the code that calls this on the task's thread. */
    boolean isInterruptInForce();

    /** Is the {@code termination()} of the task's handle. */
    CompletionStage<Void> termination();

    /** Runs a disposer, which may block, on a thread of the executor. The task may have ended. */
    void runDisposer(Runnable disposer);

    /**
     * Asks, in one atomic step against an abort, whether the task may store something. If so, {@code committed()} is true
     * from now on, for the tasks that wait for this one too. That earns no time and delays no cancel.
     */
    boolean tryWrite();

    /**
     * Does the same for a commit, and protects it until the result is closed: it may take one timeout beyond the deadline,
     * and a cancel's hooks and interrupt wait for it. If the task then has less than a second left, or was cancelled
     * meanwhile, it gets a second (at most one timeout), once.
     *
     * @return null if the task is aborted and must roll back
     */
    @Nullable
    Registration beginCommit();

    /** Returns whether the task is aborted and no commit protects it any more, so that its hooks are due. */
    boolean isStopping();

    /** Does the same without looking for a missed deadline, and so is cheap enough for each row. It is true before any interrupt. */
    boolean isStopDue();

    /** Returns whether {@link TaskContext#find()} would give this task. It allocates nothing, so it suits each row too. */
    boolean isCurrent();

    /** Returns whether a scope of {@code deferInterrupt()} is open, in this task or in one around it. */
    boolean isInterruptDeferred();

    /**
     * Stops the clock of a running task until the result is closed, in one atomic step against an abort. One that is never
     * closed lifts the deadline. Meanwhile the inline calls inside the task have only their own timeouts.
     *
     * @return null if the task is aborted
     */
    @Nullable
    Registration pauseDeadline();

    /** Frees a running task of its {@link InboundDeadline} in the same way, and returns false if it is aborted. */
    boolean dropInboundDeadline();

    /** Makes {@code committed()} true of the tasks that this one waits for, whenever it is true of this one. */
    void shareCommitted();

    /** Returns the task that this inline call runs inside, if there is one. */
    @Nullable
    OngoingTask enclosing();
}
