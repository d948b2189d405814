package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.Registration;
import io.shenyu.executor.internal.OngoingTask;
import io.shenyu.executor.jdbc.internal.Activity.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One loan of a pooled connection. A connection that no cancellation has touched goes back as the application left it.
 * One that a cancellation has touched is rolled back and reset first. One whose state is unknown is marked, and evicted.
 */
public final class Lease {
    final Connection pooled;
    final Calls calls = new Calls(this);
    final Transaction transaction;

    /** What the application holds. */
    Connection guarded;

    boolean madeReadOnly;

    /** Whether something has run whose effect may outlive a rollback. */
    boolean mayNeedCleanUp;

    /** Whether a write has run, which may have called a function that takes a session's lock. */
    boolean hasWritten;

    /** How often each setting was changed, less the times that a cancelled task's clean-up changed it back. */
    private final Map<String, Integer> settings = new HashMap<>();

    /** The tasks that changed them. Their hooks are gone once another task has used the connection. */
    private final Participants setters = new Participants();

    private final @Nullable OngoingTask borrower;
    private final Registration usage;
    private final AtomicBoolean closesWithBorrower = new AtomicBoolean();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean marked;
    private volatile boolean touched;
    private volatile boolean unwrapped;

    private Lease(Connection pooled, DataSource pool, @Nullable OngoingTask borrower) {
        this.pooled = pooled;
        this.borrower = borrower;
        this.usage = PoolUsage.hold(pool);
        this.transaction = new Transaction(this);
        this.guarded = new GuardedConnection(this, pooled);
    }

    /** Returns a guarded connection. The interrupt is not deferred here: it is what ends a wait for the pool. */
    public static Connection borrow(DataSource pool, DriverCall<Connection> borrow) throws SQLException {
        OngoingTask task = Calls.currentTask();
        if (Calls.mustStop(task)) {
            throw Refusals.ofCancelledTask("no connection was taken");
        }
        Connection pooled;
        try (Registration wait = task == null ? null : PoolUsage.await(task, pool)) {
            pooled = borrow.run();
        }
        return pooled == null || pooled instanceof Holder ? pooled : new Lease(pooled, pool, task).guarded;
    }

    /** Returns the pool's own connection. */
    public Connection pooled() {
        return pooled;
    }

    /** Returns the same, for the pool to evict. Its borrower need not close it then. */
    public Connection surrender() {
        usage.close();
        return pooled;
    }

    /** Puts a wrapper in place of the guarded connection, also for its statements' {@code getConnection()}. */
    public Connection decorate(UnaryOperator<Connection> wrapper) {
        guarded = wrapper.apply(guarded);
        return guarded;
    }

    /** Notes that the application gets an object of the pool or the driver, whose calls we do not see. */
    void unwrap() throws SQLException {
        OngoingTask task = Calls.currentTask();
        if (Calls.mustStop(task)) {
            mark();
            throw Refusals.ofCancelledTask("the driver's own object was not handed out");
        }
        unwrapped = true;
        calls.watchCurrentTask();
        transaction.noteUnseenWork(task);
    }

    boolean isTouched() {
        return touched || setters.isAnyAborted();
    }

    boolean isUnwrapped() {
        return unwrapped;
    }

    /** A cancellation may make the program skip its clean-up. One without a name is never known to be undone. */
    void noteSetting(@Nullable OngoingTask task, String name, boolean cleanUp) {
        if (task != null) {
            setters.add(task);
        }
        boolean undoes = cleanUp && !name.isEmpty() && settings.containsKey(name);
        settings.merge(name, undoes ? -1 : 1, Integer::sum);
        settings.remove(name, 0);
    }

    /** Is called on any thread, when a task that uses the connection is stopped. */
    void noteCancellation() {
        touched = true;
        if (unwrapped) {
            mark();
        }
    }

    /**
     * A refused statement may have been the clean-up. A refused fetch hides only what its own statement did. Evicting
     * without need would empty the pool under overload, where most tasks get their connection just before their deadline.
     */
    SQLException refuse(OngoingTask task, Activity activity) {
        boolean statement = activity.kind() != Kind.FETCH;
        boolean mayUndo = mayNeedCleanUp || (hasWritten && activity.sql().kind() == SqlEffect.Kind.FUNCTION);
        if (activity.sql().changesSession() || (statement && mayUndo)) {
            mark();
        } else if (statement) {
            closeWithBorrower();
        }
        transaction.noteRefusal(task);
        return Refusals.ofCancelledTask("nothing more was asked of the server");
    }

    /** Notes that a call of a cancelled task failed. It may have taken effect all the same, wholly or in part. */
    void cutOff(Activity activity, boolean reported) {
        if (activity.kind() == Kind.LATE_STATEMENT || activity.sql().changesSession()) {
            mark();
        }
        transaction.noteCutOff(reported);
    }

    /** Makes sure that nobody borrows this connection again, even if its task never closes it. For any thread. */
    void mark() {
        marked = true;
        closeWithBorrower();
    }

    /** Our exception may keep a finally block from getting to its {@code close()}. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void closeWithBorrower() {
        OngoingTask task = borrower;
        if (closesWithBorrower.compareAndSet(false, true) && task != null) {
            var termination = task.termination().toCompletableFuture();
            if (!termination.isDone()) {
                termination.whenComplete((nothing, failure) -> closeLater(task));
            }
        }
    }

    void close() throws SQLException {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        usage.close();
        try {
            if (isTouched() || !transaction.mayEndImplicitly()) {
                reset();
            }
            unwrapped = false;
            calls.make(Activity.CLEAN_UP, DriverCall.of(this::giveBack));
        } finally {
            calls.end();
        }
    }

    private void closeLater(OngoingTask task) {
        if (!closed.get()) {
            task.runDisposer(() -> {
                marked = true; // whoever holds it may still use it, so it must not be lent again
                try {
                    close();
                } catch (SQLException lost) {
                    // Nobody is left to tell, and the pool has been told.
                }
            });
        }
    }

    /** Pools differ in what they reset, and some commit or pass on an open transaction. */
    private void reset() {
        if (!settings.isEmpty() || madeReadOnly || unwrapped || calls.isBeingCancelled()) {
            mark();
        }
        calls.closeResultOfCancelledTask();
        try {
            if (!marked) {
                transaction.reset();
            }
        } catch (SQLException failure) {
            mark();
        }
    }

    private void giveBack() throws SQLException {
        if (!marked) {
            pooled.close();
        } else if (isInMemory()) {
            try (pooled) {
                transaction.resetInMemory();
                if (madeReadOnly) {
                    pooled.setReadOnly(false);
                }
            }
        } else {
            PoolAdapter.evict(pooled);
        }
    }

    private boolean isInMemory() {
        try {
            return new DriverAdapter(pooled).isInMemory();
        } catch (SQLException lost) {
            return false;
        }
    }

    /** A guarded connection. */
    public interface Holder {
        /** Returns its loan. */
        Lease lease();
    }
}
