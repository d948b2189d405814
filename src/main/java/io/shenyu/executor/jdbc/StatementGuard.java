package io.shenyu.executor.jdbc;

import io.shenyu.executor.jdbc.Activity.Kind;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Sorts the methods of a plain, prepared or callable statement by what a cancellation means for them. */
final class StatementGuard extends Guard<Statement> {
    private final ConnectionGuard connection;
    private final SqlCommand prepared;
    private boolean batchCommits;
    private int fetchSize;

    StatementGuard(ConnectionGuard connection, Class<? extends Statement> type, Statement target, SqlCommand prepared) {
        super(type, target);
        this.connection = connection;
        this.prepared = prepared;
    }

    @Override
    @Nullable
    Object intercept(Method method, Object[] arguments) throws SQLException {
        DriverCall<@Nullable Object> call = () -> forward(method, arguments);
        Transaction transaction = connection.transaction;
        Object result = switch (method.getName()) {
            case "execute", "executeQuery" -> transaction.execute(command(arguments), false, target, call);
            case "executeUpdate", "executeLargeUpdate" -> transaction.execute(command(arguments), true, target, call);
            case "executeBatch", "executeLargeBatch" -> transaction.execute(takeBatch(), true, target, call);
            case "addBatch" -> {
                batchCommits |= command(arguments) == SqlCommand.COMMIT;
                yield call.run();
            }
            case "clearBatch" -> {
                batchCommits = false;
                yield call.run();
            }
            case "setFetchSize" -> {
                fetchSize = (int) arguments[0];
                yield call.run();
            }
            case "getMoreResults", "getMetaData", "getParameterMetaData" ->
                connection.calls.make(new Activity(Kind.WORK, target), call);
            case "close" -> connection.calls.make(new Activity(Kind.CLOSE, target), call);
            case "getConnection" -> connection.proxy;
            default -> call.run();
        };
        return result instanceof ResultSet rows ? new ResultSetGuard(rows, connection, this) : result;
    }

    @Override
    Object unwrapTarget(Class<?> type) throws SQLException {
        Object unguarded = super.unwrapTarget(type);
        connection.transaction.noteUnseenWork();
        return unguarded;
    }

    /** Returns what the application has set. Not every driver can be asked. */
    int fetchSize() {
        return fetchSize;
    }

    private SqlCommand command(Object[] arguments) {
        return arguments.length > 0 && arguments[0] instanceof String sql ? SqlCommand.of(sql) : prepared;
    }

    private SqlCommand takeBatch() {
        SqlCommand command = batchCommits ? SqlCommand.COMMIT : SqlCommand.OTHER;
        batchCommits = false;
        return command;
    }
}
