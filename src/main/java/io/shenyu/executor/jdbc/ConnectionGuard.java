package io.shenyu.executor.jdbc;

import io.shenyu.executor.Registration;
import io.shenyu.executor.jdbc.internal.PoolUsage;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Sorts a connection's methods by what a cancellation means for them. */
final class ConnectionGuard extends Guard<Connection> {
    final Calls calls;
    final Transaction transaction;
    private final Registration held;

    private ConnectionGuard(Connection pooled, DataSource pool) {
        super(Connection.class, pooled);
        held = PoolUsage.hold(pool);
        calls = new Calls(pooled);
        transaction = new Transaction(pooled, calls);
    }

    static Connection around(Connection pooled, DataSource pool) {
        boolean guarded =
                Proxy.isProxyClass(pooled.getClass()) && Proxy.getInvocationHandler(pooled) instanceof ConnectionGuard;
        return guarded ? pooled : new ConnectionGuard(pooled, pool).proxy;
    }

    @Override
    @Nullable
    Object intercept(Method method, Object[] arguments) throws SQLException {
        DriverCall<@Nullable Object> call = () -> forward(method, arguments);
        return switch (method.getName()) {
            case "abort", "isClosed", "getAutoCommit", "getWarnings", "clearWarnings" -> call.run();
            case "commit" -> transaction.commit(null, call);
            case "rollback" -> arguments.length == 0 ? transaction.rollBack(call) : transaction.rollBackPartly(call);
            case "setAutoCommit" -> transaction.setAutoCommit((boolean) arguments[0], call);
            case "close" -> {
                held.close();
                yield transaction.close(call);
            }
            default -> guard(calls.housekeeping(call), method, arguments);
        };
    }

    @Override
    Object unwrapTarget(Class<?> type) throws SQLException {
        Object unguarded = super.unwrapTarget(type);
        transaction.noteUnseenWork();
        return unguarded;
    }

    private @Nullable Object guard(@Nullable Object result, Method method, Object[] arguments) {
        if (result instanceof Statement statement) {
            SqlCommand command =
                    arguments.length > 0 && arguments[0] instanceof String sql ? SqlCommand.of(sql) : SqlCommand.OTHER;
            return new StatementGuard(this, method.getReturnType().asSubclass(Statement.class), statement, command)
                    .proxy;
        }
        return result instanceof DatabaseMetaData metaData ? new MetaDataGuard(this, metaData).proxy : result;
    }
}
