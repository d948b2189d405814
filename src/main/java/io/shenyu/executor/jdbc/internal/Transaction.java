package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.Registration;
import io.shenyu.executor.internal.OngoingTask;
import io.shenyu.executor.jdbc.internal.SqlEffect.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Follows one connection's transaction. Nothing is stored before the task's {@code committed()} is true. */
final class Transaction {
    private static final Registration NOTHING = () -> {};

    private final Lease lease;
    private final Connection pooled;
    private final Participants participants = new Participants();

    // These describe the open transaction.
    private boolean begunBySql;
    private boolean used;
    private boolean written;
    private boolean changedSession;
    private boolean failureReported;

    /** SQL may have begun or ended a transaction unseen. From then on, one may be open and each write may be final. */
    private boolean untracked;

    private @Nullable Boolean initialAutoCommit;

    Transaction(Lease lease) {
        this.lease = lease;
        this.pooled = lease.pooled;
    }

    <T extends @Nullable Object> T execute(Activity activity, DriverCall<T> call) throws SQLException {
        SqlEffect sql = activity.sql();
        untracked |= sql.untracked();
        return switch (sql.kind()) {
            case COMMIT -> commit(call);
            case ROLLBACK -> rollBack(call);
            case ROLLBACK_TO -> rollBackTo(sql.name(), call);
            default -> run(activity, call);
        };
    }

    <T extends @Nullable Object> T commit(DriverCall<T> call) throws SQLException {
        OngoingTask task = Calls.currentTask();
        try (Registration permit = permitCommit(task)) {
            if (permit != null) {
                return committed(permit, call);
            }
        }
        throw rollBackInstead(task);
    }

    <T extends @Nullable Object> T rollBack(DriverCall<T> call) throws SQLException {
        T result = undo(call);
        end();
        return result;
    }

    <T extends @Nullable Object> T rollBackTo(Object savepoint, DriverCall<T> call) throws SQLException {
        T result = undo(call);
        participants.rollBackTo(savepoint);
        failureReported = false; // the program means to keep the earlier work
        return result;
    }

    <T> T setSavepoint(DriverCall<T> call) throws SQLException {
        isAutoCommit(); // SQLite's driver is about to change the mode
        T savepoint = lease.calls.make(Activity.CLEAN_UP, call);
        participants.addSavepoint(savepoint);
        return savepoint;
    }

    void releaseSavepoint(Object savepoint, DriverCall<?> call) throws SQLException {
        lease.calls.make(Activity.CLEAN_UP, call);
        participants.releaseSavepoint(savepoint);
    }

    /** Switching auto-commit on commits. If that is refused, it rolls back first, and says so unless the caller knows. */
    void setAutoCommit(boolean on, DriverCall<?> call) throws SQLException {
        boolean wasOn = isAutoCommit();
        if (!on || wasOn || !(used || lease.isUnwrapped() || participants.isAnyAborted())) {
            lease.calls.make(Activity.CLEAN_UP, call);
            return;
        }
        OngoingTask task = Calls.currentTask();
        try (Registration permit = permitCommit(task)) {
            if (permit != null) {
                committed(permit, call);
                return;
            }
        }
        boolean losesWork = written || lease.isUnwrapped() || participants.isAnyAborted();
        boolean expected = task != null && task.isCancelled() && (failureReported || !losesWork);
        SQLException refusal = rollBackInstead(task);
        if (refusal.getSuppressed().length == 0) {
            lease.calls.make(Activity.CLEAN_UP, call);
            if (expected) {
                return;
            }
        }
        lease.mark(); // this exception may keep a finally block from closing the connection
        throw refusal;
    }

    /** Returns whether what is open may be left to the pool or the driver, some of which commit it. */
    boolean mayEndImplicitly() {
        OngoingTask task = Calls.currentTask();
        return written ? mayStore(task) : !participants.isAnyAborted() && (task == null || !task.isStopDue());
    }

    /** Rolls back, and restores the mode in which the connection was lent. */
    void reset() throws SQLException {
        rollBack(DriverCall.of(this::sendRollback));
        lease.calls.make(Activity.CLEAN_UP, DriverCall.of(this::restoreAutoCommit));
    }

    /** An interrupted SQLite has rolled back by itself, but its driver still claims a transaction until it changes mode. */
    void resetInMemory() throws SQLException {
        try {
            sendRollback();
        } catch (SQLException noTransaction) {
            try {
                pooled.setAutoCommit(true);
            } catch (SQLException nothingToCommit) {
                // The mode has changed all the same.
            }
        }
        restoreAutoCommit();
    }

    /** Through an unwrapped object the task may write at any time. */
    void noteUnseenWork(@Nullable OngoingTask task) {
        boolean open = isOpenOrBroken();
        if (task != null && (!open || untracked)) {
            task.tryWrite();
        }
        if (open) {
            noteWrite(task);
        }
    }

    void noteRefusal(OngoingTask task) {
        if (isOpenOrBroken()) {
            participants.add(task);
            failureReported = true;
        }
    }

    /** The server may have ended the transaction, or undone a part of it. */
    void noteCutOff(boolean reported) {
        if (isOpenOrBroken()) {
            participants.addFailure();
            failureReported |= reported;
        }
    }

    private <T extends @Nullable Object> T run(Activity activity, DriverCall<T> call) throws SQLException {
        SqlEffect sql = activity.sql();
        OngoingTask task = Calls.currentTask();
        boolean stopping = Calls.mustStop(task);
        boolean open = !isAutoCommit() || begunBySql;
        boolean commits = commitsImplicitly(sql.kind(), open);
        untracked |= begunBySql ? commits || sql.kind() == Kind.BEGIN : !open && sql.kind() == Kind.SAVEPOINT;
        boolean stores = commits || (sql.writes() && (!open || untracked));
        if ((stores && !mayStore(task)) || (sql.writes() && participants.hasFailure())) {
            if (!sql.isSetting()) {
                throw task != null && task.isCancelled()
                        ? lease.refuse(task, activity)
                        : Refusals.ofAbortedTransaction("it can only be rolled back");
            }
            // For the program the transaction goes on, without its savepoints, and must fail at its end.
            undo(DriverCall.of(this::sendRollback));
            participants.clear();
            participants.addFailure();
        }
        if (task == null || !stopping || sql.isCleanUp() || task.isInterruptDeferred()) { // else it will be refused
            // On MySQL even SET TRANSACTION can outlive a rollback.
            lease.mayNeedCleanUp |= stores || sql.isSetting() || sql.changesSession() || sql.kind() == Kind.FUNCTION;
            lease.hasWritten |= sql.writes();
        }
        begunBySql |= sql.kind() == Kind.BEGIN;
        if (open || begunBySql || untracked) {
            used = true;
            changedSession |= sql.changesSession();
            if (sql.writes()) {
                noteWrite(task);
            } else if (sql.kind() == Kind.FUNCTION && task != null) {
                participants.add(task);
            }
        }
        if (sql.changesSession()) {
            // A late SET may be the clean-up, or just the task's next step.
            lease.noteSetting(task, sql.name(), stopping && sql.kind() != Kind.SETTING);
        }
        try {
            T result = lease.calls.make(activity, call);
            if (sql.kind() == Kind.SAVEPOINT) {
                participants.addSavepoint(sql.name());
            } else if (sql.kind() == Kind.RELEASE) {
                participants.releaseSavepoint(sql.name());
            }
            return result;
        } catch (SQLException failure) {
            untracked |= begunBySql; // some servers roll back by themselves
            throw failure;
        }
    }

    /** A server that commits for a definition does so for some settings and for a new transaction too. */
    private boolean commitsImplicitly(Kind kind, boolean open) throws SQLException {
        return switch (kind) {
            case UNKNOWN -> true;
            case RELEASE -> untracked;
            case DEFINITION -> open && definitionsCommit();
            case RESET, SETTING, BEGIN -> written && definitionsCommit();
            default -> false;
        };
    }

    private boolean definitionsCommit() throws SQLException {
        return pooled.getMetaData().dataDefinitionCausesTransactionCommit();
    }

    private boolean mayStore(@Nullable OngoingTask task) {
        return !participants.isAnyAborted() && (task == null || task.tryWrite());
    }

    /** A query in a transaction may have called a function that writes, unless the connection is read-only. */
    private @Nullable Registration permitCommit(@Nullable OngoingTask task) throws SQLException {
        if (participants.isAnyAborted() || Calls.mustStop(task)) {
            return null;
        }
        if (task == null) {
            return NOTHING;
        }
        boolean stores = written
                || untracked
                || lease.isUnwrapped()
                || (used && !lease.calls.make(Activity.CLEAN_UP, pooled::isReadOnly));
        return stores ? task.beginCommit() : NOTHING;
    }

    @SuppressWarnings("ReferenceEquality")
    private <T extends @Nullable Object> T committed(Registration permit, DriverCall<T> call) throws SQLException {
        lease.mayNeedCleanUp |= written;
        if (changedSession && lease.isTouched()) {
            lease.mark(); // PostgreSQL answers the commit of a failed transaction with a rollback
        }
        try {
            T result = lease.calls.make(permit == NOTHING ? Activity.CLEAN_UP : Activity.COMMIT, call);
            end();
            return result;
        } catch (SQLException failure) {
            untracked |= begunBySql;
            throw failure;
        }
    }

    /** Callers go on to restore auto-commit, which would commit whatever was left. */
    private SQLException rollBackInstead(@Nullable OngoingTask task) {
        SQLException failure = null;
        try {
            rollBack(DriverCall.of(this::sendRollback));
        } catch (SQLException e) {
            failure = e;
        }
        String outcome = failure == null ? "was rolled back instead of committed" : "was not committed";
        SQLException refusal = task != null && task.isCancelled()
                ? Refusals.ofCancelledTask("its transaction " + outcome)
                : Refusals.ofAbortedTransaction("it " + outcome);
        if (failure != null) {
            refusal.addSuppressed(failure);
        }
        return refusal;
    }

    /** On PostgreSQL a rollback also undoes settings, and so perhaps the clean-up of an earlier one. */
    private <T extends @Nullable Object> T undo(DriverCall<T> call) throws SQLException {
        OngoingTask task = Calls.currentTask();
        boolean aborted = participants.isAnyAborted() || (task != null && task.isCancelled());
        if (changedSession && (aborted || lease.isTouched())) {
            lease.mark();
        }
        lease.calls.closeResultOfCancelledTask();
        try {
            return lease.calls.make(Activity.CLEAN_UP, call);
        } catch (SQLException failure) {
            if (aborted) {
                lease.mark();
                participants.addFailure();
            }
            throw failure;
        }
    }

    private void sendRollback() throws SQLException {
        if (!isAutoCommit()) {
            pooled.rollback();
        } else if (begunBySql || untracked) {
            try (Statement statement = pooled.createStatement()) {
                statement.execute("ROLLBACK");
            }
        }
    }

    private void restoreAutoCommit() throws SQLException {
        if (initialAutoCommit != null) {
            pooled.setAutoCommit(initialAutoCommit);
        }
    }

    /** The first answer is the mode in which the connection was lent. */
    private boolean isAutoCommit() throws SQLException {
        boolean on = pooled.getAutoCommit();
        if (initialAutoCommit == null) {
            initialAutoCommit = on;
        }
        return on;
    }

    private boolean isOpenOrBroken() {
        try {
            return begunBySql || untracked || !isAutoCommit();
        } catch (SQLException broken) {
            return true;
        }
    }

    private void noteWrite(@Nullable OngoingTask task) {
        used = true;
        written = true;
        if (task != null) {
            participants.add(task);
        }
    }

    private void end() {
        participants.clear();
        begunBySql = false;
        used = false;
        written = false;
        changedSession = false;
        failureReported = false;
    }
}
