package io.shenyu.executor.jdbc;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.jdbc.internal.PoolUsage;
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
 * <p>A connection that is taken inside a task is guarded. Once the task is cancelled, its running statement or fetch is
 * cancelled on the server, and further statements and commits fail with SQLState 57014. Rolling back and closing still
 * work. A call that has not returned after two seconds is ended by aborting the connection.
 *
 * <p>An explicit transaction that is not read-only commits through {@link TaskContext#tryCommit()}. So if a task times
 * out and {@code committed()} is false, none of them committed. That does not cover a statement in auto-commit mode, a
 * commit that the server makes by itself, or XA.
 */
public final class GuardedDataSource implements DataSource, AutoCloseable {
    private final DataSource pool;

    private GuardedDataSource(DataSource pool) {
        this.pool = pool;
    }

    /** Returns a guard around the pool, or the argument itself if it is a guard already. */
    public static DataSource of(DataSource pool) {
        requireNonNull(pool, "pool must not be null");
        return pool instanceof GuardedDataSource ? pool : new GuardedDataSource(pool);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return connect(pool::getConnection);
    }

    @Override
    public Connection getConnection(@Nullable String username, @Nullable String password) throws SQLException {
        return connect(() -> pool.getConnection(username, password));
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

    /** The interrupt is not deferred here: it is what ends a wait for a pooled connection. */
    private Connection connect(DriverCall<Connection> borrow) throws SQLException {
        TaskContext task = TaskContext.find().orElse(null);
        if (task == null) {
            return ConnectionGuard.around(borrow.run(), pool);
        }
        if (task.isCancelled()) {
            throw Refusals.of("no connection was taken");
        }
        try (Registration wait = PoolUsage.await(task, pool)) {
            return ConnectionGuard.around(borrow.run(), pool);
        }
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
            return connect(builder::build);
        }
    }
}
