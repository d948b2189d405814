package io.shenyu.executor.jdbc;

import io.shenyu.executor.jdbc.Activity.Kind;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Guards the queries that a driver makes to describe the database. */
final class MetaDataGuard extends Guard<DatabaseMetaData> {
    private final ConnectionGuard connection;

    MetaDataGuard(ConnectionGuard connection, DatabaseMetaData target) {
        super(DatabaseMetaData.class, target);
        this.connection = connection;
    }

    @Override
    @Nullable
    Object intercept(Method method, Object[] arguments) throws SQLException {
        DriverCall<@Nullable Object> call = () -> forward(method, arguments);
        if (method.getReturnType() == ResultSet.class) {
            return connection.calls.make(new Activity(Kind.WORK, null), call) instanceof ResultSet rows
                    ? new ResultSetGuard(rows, connection, null)
                    : null;
        }
        return method.getName().equals("getConnection") ? connection.proxy : connection.calls.housekeeping(call);
    }
}
