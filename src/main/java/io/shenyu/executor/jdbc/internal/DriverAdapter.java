package io.shenyu.executor.jdbc.internal;

import static io.shenyu.executor.jdbc.internal.Reflection.call;
import static io.shenyu.executor.jdbc.internal.Reflection.read;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Cancels, aborts and closes the driver's own connection, from any thread, also where JDBC's methods fall short. */
final class DriverAdapter {
    private static final String MYSQL = "com.mysql.cj.jdbc.JdbcConnection";
    private static final String POSTGRES = "org.postgresql.jdbc.PgConnection";
    private static final String MARIADB = "org.mariadb.jdbc.Connection";

    /** Some pools unwrap to the driver only when asked for its class. MySQL is first: asking it for another can block. */
    private static final List<String> DRIVERS =
            List.of(MYSQL, POSTGRES, MARIADB, "org.h2.jdbc.JdbcConnection", "org.sqlite.SQLiteConnection");

    private static final Set<String> WHOLE_ROW_RESULTS = Set.of(
            "org.postgresql.jdbc.PgResultSet",
            "org.mariadb.jdbc.client.result.CompleteResult",
            "org.mariadb.jdbc.client.result.StreamingResult",
            "com.mysql.cj.jdbc.result.ResultSetImpl");

    private static final Pattern IN_MEMORY =
            Pattern.compile("^jdbc:(sqlite|duckdb):($|\\?)|[:/]mem:|:memory:|[?&]mode=memory");

    private final Connection physical;
    private final String driver;

    DriverAdapter(Connection pooled) throws SQLException {
        Connection inner = pooled.unwrap(Connection.class);
        for (String name : DRIVERS) {
            if (Reflection.unwrap(inner, name) instanceof Connection found) {
                physical = found;
                driver = name;
                return;
            }
        }
        physical = inner;
        driver = "";
    }

    /** Returns whether the current row is known to be in memory. Other drivers may fetch a large object for a string. */
    static boolean holdsWholeRow(ResultSet rows) {
        try {
            ResultSet own = rows.unwrap(ResultSet.class);
            return own != null && WHOLE_ROW_RESULTS.contains(own.getClass().getName());
        } catch (SQLException | RuntimeException | AbstractMethodError cannotTell) {
            return false;
        }
    }

    /**
     * PostgreSQL's {@code Statement.cancel} works once for each execution, and neither its nor MySQL's works during a
     * fetch. MariaDB's refuses while a closed statement is still reading its rows. A batch on MariaDB or MySQL goes on
     * after a cancelled statement, so its whole session is killed.
     */
    void cancel(Activity activity, Runnable beforeKill) throws SQLException, ReflectiveOperationException {
        boolean kill = activity.kind() == Activity.Kind.BATCH && (driver.equals(MARIADB) || driver.equals(MYSQL));
        if (kill) {
            beforeKill.run();
        }
        Statement statement = activity.statement();
        if (driver.equals(POSTGRES)) {
            call(physical, "cancelQuery");
        } else if (driver.equals(MYSQL)) {
            killOnMySql(kill ? "KILL " : "KILL QUERY ");
        } else if (kill) {
            physical.abort(Runnable::run);
        } else if (driver.equals(MARIADB)) {
            call(physical, "cancelCurrentQuery");
        } else if (statement != null) {
            statement.cancel();
        }
    }

    /** Returns whether the connection is closed afterwards. Embedded drivers ignore an abort. */
    boolean abort() throws SQLException, ReflectiveOperationException {
        Connection active = driver.equals(MYSQL) ? activeMySqlConnection() : physical;
        if (driver.equals(MARIADB)) {
            closeMariaDbSocket();
        }
        active.abort(Runnable::run);
        return active.isClosed();
    }

    /** Closes the connection, on which no call is under way. Some drivers commit when they are merely closed. */
    void destroy() throws SQLException {
        try (physical) {
            physical.abort(Runnable::run);
            if (!physical.isClosed() && !physical.getAutoCommit()) {
                physical.rollback();
            }
        }
    }

    /** Returns whether closing this connection could delete its database. */
    boolean isInMemory() throws SQLException {
        boolean remote = driver.equals(MYSQL) || driver.equals(POSTGRES) || driver.equals(MARIADB);
        return !remote
                && !physical.isClosed()
                && IN_MEMORY
                        .matcher(String.valueOf(physical.getMetaData().getURL()))
                        .find();
    }

    private void killOnMySql(String command) throws SQLException, ReflectiveOperationException {
        Connection active = activeMySqlConnection();
        Object session = call(active, "getSession");
        try (var second = (Connection) call(active, "getInstance", call(session, "getHostInfo"));
                Statement statement = second.createStatement()) {
            statement.execute(command + call(session, "getThreadId"));
        }
    }

    /** With several hosts, MySQL's proxies hold one lock around every call, so the way past them is through their fields. */
    private Connection activeMySqlConnection() throws IllegalAccessException {
        Connection current = physical;
        while (true) {
            Object router = Proxy.isProxyClass(current.getClass())
                    ? Proxy.getInvocationHandler(current)
                    : read(current, "thisAsProxy");
            if (router == null || !(read(router, "currentConnection") instanceof Connection inner)) {
                return current;
            }
            current = inner;
        }
    }

    /** MariaDB's abort reads from the socket before closing it, and so waits behind the very read that is stuck. */
    private void closeMariaDbSocket() {
        try {
            call(call(physical, "getClient"), "destroySocket");
        } catch (ReflectiveOperationException failoverClientOrClosedModule) {
            // The driver's own abort still works wherever the server can be reached.
        }
    }
}
