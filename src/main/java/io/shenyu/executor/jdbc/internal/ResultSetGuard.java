package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.jdbc.internal.Activity.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The methods of a result set that write, or that lead back to its statement. */
abstract class ResultSetGuard extends Guard<ResultSet> implements ResultSet {
    private static final Activity FETCH = new Activity(Kind.FETCH, null, SqlEffect.READ);
    private static final Activity ACCESS = FETCH.as(Kind.ACCESS);

    private final Calls calls;

    /** Null for a result that the driver has made with a statement of its own. */
    private @Nullable StatementGuard statement;

    private Activity fetch = FETCH;
    Activity access = ACCESS;
    private boolean holdsWholeRow;

    ResultSetGuard(Lease lease, ResultSet target) {
        super(lease, target);
        calls = lease.calls;
    }

    final ResultSetGuard of(StatementGuard owner, Activity ownersFetch) {
        statement = owner;
        fetch = ownersFetch;
        access = owner.access;
        holdsWholeRow = DriverAdapter.holdsWholeRow(target);
        return this;
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        Statement own = target.getStatement();
        return statement != null || own == null ? statement : new GuardedStatement(lease, own);
    }

    @Override
    public void insertRow() throws SQLException {
        write(target::insertRow);
    }

    @Override
    public void updateRow() throws SQLException {
        write(target::updateRow);
    }

    @Override
    public void deleteRow() throws SQLException {
        write(target::deleteRow);
    }

    final @Nullable CancelHook enter() {
        return calls.enter(access);
    }

    /** Strings are most of what is read, so they go unguarded where that waits for nothing. */
    final @Nullable CancelHook enterForString() {
        return holdsWholeRow ? null : enter();
    }

    final @Nullable CancelHook enterFetch() throws SQLException {
        return calls.enterOrRefuse(fetch);
    }

    private void write(DriverCall.Action change) throws SQLException {
        lease.transaction.execute(
                new Activity(Kind.STATEMENT, fetch.statement(), SqlEffect.WRITE), DriverCall.of(change));
    }
}
