package io.shenyu.executor.jdbc;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.jdbc.internal.DriverCall;
import io.shenyu.executor.jdbc.internal.HikariBorrower;
import io.shenyu.executor.jdbc.internal.Lease;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.ConnectionBuilder;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.ShardingKey;
import java.sql.ShardingKeyBuilder;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A data source whose work stops on the server when a task is cancelled or times out.
 *
 * <p>To the program, a timeout is at worst a lost connection. Each call is guarded for the task that makes it, whoever took
 * the connection. Once that task is cancelled, its running statement or fetch is cancelled on the server, and further
 * statements and commits fail with SQLState 57014. Clean-up still works: rolling back, restoring settings and closing. A
 * call that has not returned after two seconds is ended by aborting the connection. A connection whose state is in doubt
 * is never lent again.
 *
 * <p>If a task is cut off and {@code committed()} is false, it stored nothing through this data source. That does not cover
 * a function that writes inside a query which runs in auto-commit mode or on a read-only connection, or XA.
 *
 * <h2>After a task is cut off</h2>
 *
 * <p>A cancel can overtake its statement, so it is repeated. For two seconds, {@code SET}, {@code RESET} and their like
 * still work, and so do statements inside {@code TaskContext.deferInterrupt()}. None of these commits, or writes in
 * auto-commit mode.
 *
 * <p>The connection is closed for good, and the pool opens another, if:
 *
 * <ul>
 *   <li>A refused statement may have been a clean-up: it calls a procedure, or follows a stored write, a function call
 *       or a setting.
 *   <li>A setting or a session's lock may be left. A setting counts as put back by {@code RESET}, or by a {@code SET}
 *       to {@code DEFAULT}, {@code NONE} or {@code NULL}.
 *   <li>A rollback failed.
 *   <li>The task that borrowed it had a statement refused, and ends without closing it.
 * </ul>
 *
 * <p>A pool that the guard does not know finds such a connection closed, as after a network failure. A connection to an
 * in-memory database is only rolled back and reset, since closing it could delete the data.
 *
 * <h2>Shared connections</h2>
 *
 * <p>A later task can go on with a cursor that an earlier one opened. A transaction can only roll back once a task that
 * wrote in it, or called a function that may have, is cut off, or once a call was stopped in it. Statements and large
 * objects are wrapped too, so use {@code unwrap} on them and not a cast. A URL of MariaDB's or MySQL's driver may name
 * several hosts.
 */
public final class GuardedDataSource implements DataSource, AutoCloseable {
    private final DataSource pool;
    private final DriverCall<Connection> borrow;

    private GuardedDataSource(DataSource pool) {
        this.pool = pool;
        this.borrow = HikariBorrower.orPlain(pool);
    }

    /** Returns a guard around the pool, or the argument itself if it is a guard already. */
    public static DataSource of(DataSource pool) {
        requireNonNull(pool, "pool must not be null");
        return pool instanceof GuardedDataSource ? pool : new GuardedDataSource(pool);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return Lease.borrow(pool, borrow);
    }

    @Override
    public Connection getConnection(@Nullable String username, @Nullable String password) throws SQLException {
        return Lease.borrow(pool, () -> pool.getConnection(username, password));
    }

    @Override
    public ConnectionBuilder createConnectionBuilder() throws SQLException {
        return new Builder(pool.createConnectionBuilder());
    }

    @Override
    public ShardingKeyBuilder createShardingKeyBuilder() throws SQLException {
        return pool.createShardingKeyBuilder();
    }

    /** Closes the pool, if it is {@link AutoCloseable}. */
    @Override
    public void close() throws Exception {
        if (pool instanceof AutoCloseable closeable) {
            closeable.close();
        }
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        return type.isInstance(pool) ? type.cast(pool) : pool.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(this) || type.isInstance(pool) || pool.isWrapperFor(type);
    }

    @Override
    public @Nullable PrintWriter getLogWriter() throws SQLException {
        return pool.getLogWriter();
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter writer) throws SQLException {
        pool.setLogWriter(writer);
    }

    @Override
    public int getLoginTimeout() throws SQLException {
        return pool.getLoginTimeout();
    }

    @Override
    public void setLoginTimeout(int seconds) throws SQLException {
        pool.setLoginTimeout(seconds);
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return pool.getParentLogger();
    }

    @Override
    public String toString() {
        return "GuardedDataSource[" + pool + "]";
    }

    private final class Builder implements ConnectionBuilder {
        private final ConnectionBuilder builder;

        Builder(ConnectionBuilder builder) {
            this.builder = builder;
        }

        @Override
        public ConnectionBuilder user(String username) {
            return new Builder(builder.user(username));
        }

        @Override
        public ConnectionBuilder password(String password) {
            return new Builder(builder.password(password));
        }

        @Override
        public ConnectionBuilder shardingKey(ShardingKey key) {
            return new Builder(builder.shardingKey(key));
        }

        @Override
        public ConnectionBuilder superShardingKey(ShardingKey key) {
            return new Builder(builder.superShardingKey(key));
        }

        @Override
        public Connection build() throws SQLException {
            return Lease.borrow(pool, builder::build);
        }
    }
}
