package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.jdbc.internal.Activity.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** The methods of a connection that concern its transaction or its session. A cancelled task may call all the others. */
abstract class ConnectionGuard extends Guard<Connection> implements Connection, Lease.Holder {
    /** The level is set before a transaction, so a task that sets it again when it is cut off is putting it back. */
    private static final SqlEffect ISOLATION = new SqlEffect(SqlEffect.Kind.RESET, true, false, "isolation");

    ConnectionGuard(Lease lease, Connection target) {
        super(lease, target);
    }

    @Override
    public Lease lease() {
        return lease;
    }

    @Override
    public void commit() throws SQLException {
        lease.transaction.commit(DriverCall.of(target::commit));
    }

    @Override
    public void rollback() throws SQLException {
        lease.transaction.rollBack(DriverCall.of(target::rollback));
    }

    @Override
    public void rollback(Savepoint savepoint) throws SQLException {
        lease.transaction.rollBackTo(savepoint, DriverCall.of(() -> target.rollback(savepoint)));
    }

    @Override
    public Savepoint setSavepoint() throws SQLException {
        return lease.transaction.setSavepoint(target::setSavepoint);
    }

    @Override
    public Savepoint setSavepoint(String name) throws SQLException {
        return lease.transaction.setSavepoint(() -> target.setSavepoint(name));
    }

    @Override
    public void releaseSavepoint(Savepoint savepoint) throws SQLException {
        lease.transaction.releaseSavepoint(savepoint, DriverCall.of(() -> target.releaseSavepoint(savepoint)));
    }

    @Override
    public void setAutoCommit(boolean on) throws SQLException {
        lease.transaction.setAutoCommit(on, DriverCall.of(() -> target.setAutoCommit(on)));
    }

    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        lease.calls.make(Activity.CLEAN_UP, DriverCall.of(() -> target.setReadOnly(readOnly)));
        lease.madeReadOnly = readOnly;
    }

    @Override
    public void setTransactionIsolation(int level) throws SQLException {
        changeSetting(ISOLATION, () -> target.setTransactionIsolation(level));
    }

    @Override
    public void setCatalog(String catalog) throws SQLException {
        changeSetting(SqlEffect.setting("catalog"), () -> target.setCatalog(catalog));
    }

    @Override
    public void setSchema(String schema) throws SQLException {
        changeSetting(SqlEffect.setting("schema"), () -> target.setSchema(schema));
    }

    @Override
    public void close() throws SQLException {
        lease.close();
    }

    final @Nullable CancelHook enter() {
        return lease.calls.enter(Activity.CLEAN_UP);
    }

    static <S extends StatementGuard> S prepared(S statement, @Nullable String sql) {
        if (sql != null) {
            statement.prepared = SqlScanner.effectOf(sql);
        }
        return statement;
    }

    /** Drivers send these as SQL, so they are a {@code SET} in all but name. */
    private void changeSetting(SqlEffect effect, DriverCall.Action setter) throws SQLException {
        lease.transaction.execute(new Activity(Kind.CLEAN_UP, null, effect), DriverCall.of(setter));
    }
}
