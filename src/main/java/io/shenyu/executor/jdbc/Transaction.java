package io.shenyu.executor.jdbc;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.jdbc.Activity.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Follows one connection's explicit transaction, and decides whether it may commit. */
final class Transaction {
    /** Only ending the transaction, or rolling back to a savepoint, leads back to an earlier state. */
    private enum State {
        /** There is nothing to commit. */
        EMPTY,
        /** Statements have run. They count as reads if the connection is read-only. */
        USED,
        /** An update has run. Some drivers allow that on a read-only connection. */
        UPDATED,
        /** A cancellation has stopped one of its statements, so nobody may commit the rest. */
        CUT_SHORT
    }

    private final Connection pooled;
    private final Calls calls;
    private State state = State.EMPTY;
    private boolean begunBySql;

    Transaction(Connection pooled, Calls calls) {
        this.pooled = pooled;
        this.calls = calls;
    }

    @Nullable
    Object execute(SqlCommand command, boolean update, @Nullable Statement statement, DriverCall<?> call)
            throws SQLException {
        if (command == SqlCommand.ROLLBACK) {
            return rollBack(call);
        }
        begunBySql |= command == SqlCommand.BEGIN;
        boolean explicit = isExplicit();
        if (explicit) {
            advanceTo(update ? State.UPDATED : State.USED);
        }
        if (command == SqlCommand.COMMIT) {
            return commit(statement, call);
        }
        try {
            return calls.make(new Activity(Kind.WORK, statement), call);
        } catch (SQLException failure) {
            if (explicit && isTaskCancelled()) {
                advanceTo(State.CUT_SHORT);
            }
            throw failure;
        }
    }

    /** Notes that the application holds an unguarded object, through which it may write in this transaction or the next. */
    void noteUnseenWork() {
        advanceTo(State.USED);
    }

    @Nullable
    Object commit(@Nullable Statement statement, DriverCall<?> call) throws SQLException {
        if (state != State.CUT_SHORT && taskMayCommit()) {
            return ended(calls.make(new Activity(Kind.COMMIT, statement), call));
        }
        SQLException refusal = Refusals.of("its transaction was rolled back instead of committed");
        // Callers go on to restore auto-commit, which would commit whatever was left.
        advanceTo(State.CUT_SHORT);
        try {
            discard();
        } catch (SQLException failure) {
            refusal.addSuppressed(failure);
        }
        throw refusal;
    }

    @Nullable
    Object rollBack(DriverCall<?> call) throws SQLException {
        return ended(calls.housekeeping(call));
    }

    @Nullable
    Object rollBackPartly(DriverCall<?> call) throws SQLException {
        Object result = calls.housekeeping(call);
        if (state == State.CUT_SHORT) {
            state = State.UPDATED;
        }
        return result;
    }

    /** Switching auto-commit on commits the open transaction. */
    @Nullable
    Object setAutoCommit(boolean on, DriverCall<?> call) throws SQLException {
        return on && state != State.EMPTY && !pooled.getAutoCommit() ? commit(null, call) : calls.housekeeping(call);
    }

    /** Some drivers commit on closing, and some pools hand an open transaction to the next borrower. */
    @Nullable
    Object close(DriverCall<?> call) throws SQLException {
        if (state == State.CUT_SHORT || (state != State.EMPTY && isTaskCancelled())) {
            try {
                discard();
            } catch (SQLException brokenOrManagedByXa) {
                // The pool must get its connection back all the same.
            }
        }
        return ended(calls.makeLast(call));
    }

    private boolean taskMayCommit() throws SQLException {
        TaskContext task = TaskContext.find().orElse(null);
        if (task == null) {
            return true;
        }
        boolean readOnly = state != State.UPDATED && calls.housekeeping(pooled::isReadOnly);
        return readOnly ? !task.isCancelled() : task.tryCommit();
    }

    private void discard() throws SQLException {
        rollBack(() -> {
            if (!pooled.getAutoCommit()) {
                pooled.rollback();
            } else if (begunBySql) {
                try (Statement statement = pooled.createStatement()) {
                    statement.execute("ROLLBACK");
                }
            }
            return null;
        });
    }

    private boolean isExplicit() throws SQLException {
        return begunBySql || !pooled.getAutoCommit();
    }

    private void advanceTo(State next) {
        if (next.compareTo(state) > 0) {
            state = next;
        }
    }

    private @Nullable Object ended(@Nullable Object result) {
        state = State.EMPTY;
        begunBySql = false;
        return result;
    }

    private static boolean isTaskCancelled() {
        return TaskContext.find().filter(TaskContext::isCancelled).isPresent();
    }
}
