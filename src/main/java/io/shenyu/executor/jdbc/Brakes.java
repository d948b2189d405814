package io.shenyu.executor.jdbc;

import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Cancels or aborts a connection's call from another thread. JDBC's own methods fall short in two drivers, which are
 * reached by reflection because neither is a dependency.
 */
record Brakes(Connection pooled) {
    private static final String POSTGRES = "org.postgresql.PGConnection";
    private static final String MARIADB = "org.mariadb.jdbc.Connection";

    /**
     * PostgreSQL's {@code Statement.cancel} works once for each execution, and not during a fetch. MariaDB's refuses
     * while a closed statement is still reading its rows.
     */
    void cancel(@Nullable Statement statement) throws SQLException, ReflectiveOperationException {
        Object postgres = unwrap(POSTGRES);
        Object mariaDb = unwrap(MARIADB);
        if (postgres != null) {
            postgres.getClass().getMethod("cancelQuery").invoke(postgres);
        } else if (mariaDb != null) {
            mariaDb.getClass().getMethod("cancelCurrentQuery").invoke(mariaDb);
        } else if (statement != null) {
            statement.cancel();
        }
    }

    void abort() throws SQLException {
        Object mariaDb = unwrap(MARIADB);
        if (mariaDb != null) {
            closeSocketOf(mariaDb);
        }
        pooled.abort(Runnable::run);
    }

    /** Makes sure that the connection is dead, and lets the pool see it fail, so that it is not lent out again. */
    void discard() {
        try {
            abort();
            pooled.createStatement().close();
        } catch (SQLException expected) {
            // Seeing this is what makes a pool evict the connection.
        }
    }

    /** MariaDB's abort reads from the socket before closing it, and so waits behind the very read that is stuck. */
    private static void closeSocketOf(Object mariaDb) {
        try {
            Object client = mariaDb.getClass().getMethod("getClient").invoke(mariaDb);
            Method destroySocket = client.getClass().getDeclaredMethod("destroySocket");
            destroySocket.setAccessible(true);
            destroySocket.invoke(client);
        } catch (ReflectiveOperationException | InaccessibleObjectException failoverClientOrClosedModule) {
            // The driver's own abort still works wherever the server can be reached.
        }
    }

    private @Nullable Object unwrap(String driverType) {
        try {
            ClassLoader loader = pooled.unwrap(Connection.class).getClass().getClassLoader();
            Class<?> type = Class.forName(driverType, false, loader);
            return pooled.isWrapperFor(type) ? pooled.unwrap(type) : null;
        } catch (ClassNotFoundException | SQLException anotherDriver) {
            return null;
        }
    }
}
