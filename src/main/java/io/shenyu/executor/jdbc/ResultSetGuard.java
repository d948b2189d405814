package io.shenyu.executor.jdbc;

import io.shenyu.executor.jdbc.Activity.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Guards the methods of a result set that reach the server, or that could hand out an unguarded object. */
final class ResultSetGuard extends ForwardingResultSet {
    /** For a statement without a fetch size, whose rows have usually all arrived already. */
    private static final int ASSUMED_BATCH = 1000;

    private final ConnectionGuard connection;
    private final @Nullable StatementGuard statement;
    private final Activity fetch;
    private @Nullable Watch lastWatch;
    private int rowsInBatch;

    /** The statement is null for a result that the driver has made with one of its own. */
    ResultSetGuard(ResultSet rows, ConnectionGuard connection, @Nullable StatementGuard statement) {
        super(rows);
        this.connection = connection;
        this.statement = statement;
        this.fetch = new Activity(Kind.WORK, statement == null ? null : statement.target);
    }

    @Override
    public boolean next() throws SQLException {
        Watch watch = lastWatch;
        if (--rowsInBatch < 0 || watch == null || !watch.enterAgain(fetch)) {
            watch = enterForCurrentTask();
        }
        try {
            return rows.next();
        } finally {
            if (watch != null) {
                watch.leave();
            }
        }
    }

    @Override
    public void close() throws SQLException {
        connection.calls.make(new Activity(Kind.CLOSE, fetch.statement()), returningNull(rows::close));
    }

    @Override
    public @Nullable Statement getStatement() throws SQLException {
        Statement own = rows.getStatement();
        if (statement != null) {
            return statement.proxy;
        }
        return own == null ? null : new StatementGuard(connection, Statement.class, own, SqlCommand.OTHER).proxy;
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        return type.isInstance(rows) ? type.cast(rows) : rows.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        return type.isInstance(rows) || rows.isWrapperFor(type);
    }

    @Override
    public boolean previous() throws SQLException {
        return connection.calls.make(fetch, rows::previous);
    }

    @Override
    public boolean first() throws SQLException {
        return connection.calls.make(fetch, rows::first);
    }

    @Override
    public boolean last() throws SQLException {
        return connection.calls.make(fetch, rows::last);
    }

    @Override
    public boolean isLast() throws SQLException {
        return connection.calls.make(fetch, rows::isLast);
    }

    @Override
    public boolean absolute(int row) throws SQLException {
        return connection.calls.make(fetch, () -> rows.absolute(row));
    }

    @Override
    public boolean relative(int offset) throws SQLException {
        return connection.calls.make(fetch, () -> rows.relative(offset));
    }

    @Override
    public void afterLast() throws SQLException {
        connection.calls.make(fetch, returningNull(rows::afterLast));
    }

    @Override
    public void refreshRow() throws SQLException {
        connection.calls.make(fetch, returningNull(rows::refreshRow));
    }

    @Override
    public void insertRow() throws SQLException {
        update(rows::insertRow);
    }

    @Override
    public void updateRow() throws SQLException {
        update(rows::updateRow);
    }

    @Override
    public void deleteRow() throws SQLException {
        update(rows::deleteRow);
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        return guardIfCursor(rows.getObject(column));
    }

    @Override
    public @Nullable Object getObject(int column, Map<String, Class<?>> types) throws SQLException {
        return guardIfCursor(rows.getObject(column, types));
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        T value = rows.getObject(column, type);
        return type == ResultSet.class ? type.cast(guardIfCursor(value)) : value;
    }

    @Override
    public @Nullable Object getObject(String label) throws SQLException {
        return guardIfCursor(rows.getObject(label));
    }

    @Override
    public @Nullable Object getObject(String label, Map<String, Class<?>> types) throws SQLException {
        return guardIfCursor(rows.getObject(label, types));
    }

    @Override
    public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
        T value = rows.getObject(label, type);
        return type == ResultSet.class ? type.cast(guardIfCursor(value)) : value;
    }

    /**
     * The thread may have moved on to another task since the last row. Looking that up for each row would cost too much,
     * so it is done for each batch, where the driver goes to the server.
     */
    private @Nullable Watch enterForCurrentTask() throws SQLException {
        if (rowsInBatch < 0) {
            int fetchSize = statement == null ? 0 : statement.fetchSize();
            rowsInBatch = (fetchSize > 0 ? fetchSize : ASSUMED_BATCH) - 1;
        }
        lastWatch = connection.calls.enterForRow(fetch);
        return lastWatch;
    }

    private @Nullable Object guardIfCursor(@Nullable Object value) {
        return value instanceof ResultSet cursor ? new ResultSetGuard(cursor, connection, null) : value;
    }

    private void update(Action change) throws SQLException {
        connection.transaction.execute(SqlCommand.OTHER, true, fetch.statement(), returningNull(change));
    }

    private static DriverCall<@Nullable Void> returningNull(Action action) {
        return () -> {
            action.run();
            return null;
        };
    }

    private interface Action {
        void run() throws SQLException;
    }
}
