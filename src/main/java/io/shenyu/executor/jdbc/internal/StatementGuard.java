package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.jdbc.internal.Activity.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Sends what a plain, prepared or callable statement executes through its transaction. */
abstract class StatementGuard extends Guard<Statement> implements Statement {
    final Activity access;

    /** The SQL that it was prepared with. */
    SqlEffect prepared = SqlEffect.UNKNOWN;

    private SqlEffect executed = SqlEffect.READ;
    private @Nullable SqlEffect batch;
    private @Nullable ResultSetGuard result;

    StatementGuard(Lease lease, Statement target) {
        super(lease, target);
        access = new Activity(Kind.ACCESS, target, SqlEffect.READ);
    }

    @Override
    public Connection getConnection() throws SQLException {
        target.getConnection(); // throws if the statement is closed
        return lease.guarded;
    }

    @Override
    public void addBatch(String sql) throws SQLException {
        target.addBatch(sql);
        addToBatch(SqlScanner.effectOf(sql));
    }

    /** Is {@link PreparedStatement}'s. */
    public void addBatch() throws SQLException {
        try (CancelHook call = enter()) {
            ((PreparedStatement) target).addBatch();
        }
        addToBatch(prepared);
    }

    @Override
    public void clearBatch() throws SQLException {
        target.clearBatch();
        batch = null;
    }

    /** Executes this text, or without one the prepared statement. */
    final <T extends @Nullable Object> T run(@Nullable String sql, DriverCall<T> call) throws SQLException {
        executed = sql == null ? prepared : SqlScanner.effectOf(sql);
        return lease.transaction.execute(new Activity(Kind.STATEMENT, target, executed), call);
    }

    final <T> T runBatch(DriverCall<T> call) throws SQLException {
        executed = batch == null ? SqlEffect.READ : batch;
        boolean[] reachedDriver = {false};
        try {
            return lease.transaction.execute(new Activity(Kind.BATCH, target, executed), () -> {
                reachedDriver[0] = true;
                return call.run();
            });
        } finally {
            batch = null;
            if (!reachedDriver[0] && !target.isClosed()) {
                target.clearBatch(); // as after any failed batch
            }
        }
    }

    final @Nullable CancelHook enter() {
        return lease.calls.enter(access);
    }

    final @Nullable CancelHook enterFetch() throws SQLException {
        return lease.calls.enterOrRefuse(fetch());
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    final ResultSet guardRows(ResultSet rows) {
        ResultSetGuard guarded = result;
        if (guarded == null || guarded.target != rows) {
            guarded = new GuardedResultSet(lease, rows).of(this, fetch());
            result = guarded;
            lease.calls.opened(guarded);
        }
        return guarded;
    }

    private Activity fetch() {
        return new Activity(Kind.FETCH, target, executed);
    }

    private void addToBatch(SqlEffect sql) {
        batch = batch == null ? sql : batch.and(sql);
    }
}
