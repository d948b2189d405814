package io.shenyu.executor.jdbc.internal;

import static java.lang.invoke.MethodType.methodType;

import io.shenyu.executor.TaskContext;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * Borrows from HikariCP with the task's deadline. Otherwise, on a dead network, the pool validates one idle connection
 * after another for its whole {@code connectionTimeout}, and never looks at the interrupt.
 */
public final class HikariBorrower implements DriverCall<Connection> {
    /** Lets the task's own timeout come first. */
    private static final long MARGIN_MILLIS = 100;

    private final DataSource source;
    private final MethodHandle isRunning;
    private final MethodHandle timeoutMillis;
    private final MethodHandle borrow;

    private HikariBorrower(DataSource source, Class<?> poolType) throws ReflectiveOperationException {
        var lookup = MethodHandles.publicLookup();
        Class<?> type = source.getClass().getMethod("getConnection").getDeclaringClass();
        MethodHandle pool = lookup.unreflect(type.getMethod("getHikariPoolMXBean"))
                .bindTo(source)
                .asType(methodType(poolType));
        this.source = source;
        this.isRunning = lookup.unreflect(type.getMethod("isRunning")).bindTo(source);
        this.timeoutMillis =
                lookup.unreflect(type.getMethod("getConnectionTimeout")).bindTo(source);
        this.borrow =
                MethodHandles.foldArguments(lookup.unreflect(poolType.getMethod("getConnection", long.class)), pool);
    }

    /** Returns the way to borrow from any pool: this one if its {@code getConnection} is HikariCP's own. */
    public static DriverCall<Connection> orPlain(DataSource source) {
        try {
            Class<?> owner = source.getClass().getMethod("getConnection").getDeclaringClass();
            if (owner.getName().equals("com.zaxxer.hikari.HikariDataSource")) {
                return new HikariBorrower(
                        source, Class.forName("com.zaxxer.hikari.pool.HikariPool", false, owner.getClassLoader()));
            }
        } catch (ReflectiveOperationException closedModule) {
            // The pool's own timeout still holds.
        }
        return source::getConnection;
    }

    @Override
    public Connection run() throws SQLException {
        TaskContext task = Calls.currentTask();
        try {
            if (task == null || !(boolean) isRunning.invokeExact()) {
                return source.getConnection();
            }
            long millis = task.remaining().toMillis() + MARGIN_MILLIS;
            return (Connection) borrow.invokeExact(Math.min(millis, (long) timeoutMillis.invokeExact()));
        } catch (SQLException | RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable undeclared) {
            throw new SQLException(undeclared);
        }
    }
}
