package io.shenyu.executor.jdbc.internal;

import static io.shenyu.executor.jdbc.internal.Reflection.call;
import static io.shenyu.executor.jdbc.internal.Reflection.read;
import static io.shenyu.executor.jdbc.internal.Reflection.unwrap;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** Takes a connection out of its pool for good, and has the pool open another. JDBC has no method for that. */
final class PoolAdapter {
    private static final Step NOTHING = () -> {};

    private PoolAdapter() {}

    /** A pool that cannot be told is shown that the connection fails, as if the network had lost it. */
    static void evict(Connection pooled) {
        Step refill = tellPool(pooled);
        quietly(() -> new DriverAdapter(pooled).destroy());
        if (refill == null) {
            quietly(() -> pooled.createStatement().close());
        }
        quietly(pooled::close);
        if (refill != null) {
            quietly(refill);
        }
    }

    /**
     * Returns what is left to do once the connection is back, or null if the pool could not be told. Agroal and Druid
     * replace a connection only below their minimum size, and would leave those who wait for one asleep.
     */
    private static @Nullable Step tellPool(Connection pooled) {
        Object hikari = unwrap(pooled, "com.zaxxer.hikari.pool.ProxyConnection");
        Object tomcat = unwrap(pooled, "org.apache.tomcat.jdbc.pool.PooledConnection");
        Object agroal = unwrap(pooled, "io.agroal.pool.wrapper.ConnectionWrapper");
        Object druid = unwrap(pooled, "com.alibaba.druid.pool.DruidPooledConnection");
        try {
            if (hikari != null) {
                call(call(hikari, "getPoolEntry"), "markEvicted");
                return NOTHING;
            } else if (tomcat != null) {
                call(tomcat, "setDiscarded", true);
                return NOTHING;
            } else if (agroal != null) {
                Object handler = call(agroal, "getHandler");
                call(handler, "setFlushOnly");
                return () -> refillAgroal(requireNonNull(read(handler, "connectionPool")));
            } else if (druid != null) {
                Object pool = call(call(druid, "getConnectionHolder"), "getDataSource");
                return () -> refillDruid(pool); // it sees by itself that a connection is closed
            }
        } catch (ReflectiveOperationException | RuntimeException closedModuleOrAnotherVersion) {
            // The way for all other pools works for every driver that has a network.
        }
        return null;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the task reports to the pool's listeners
    private static void refillAgroal(Object pool) throws ReflectiveOperationException {
        Class<?> type = pool.getClass();
        Constructor<?> creation = Class.forName(type.getName() + "$CreateConnectionTask", false, type.getClassLoader())
                .getDeclaredConstructor(type);
        creation.setAccessible(true);
        var housekeeping = (ExecutorService) requireNonNull(read(pool, "housekeepingExecutor"));
        housekeeping.submit((Callable<?>) creation.newInstance(pool));
    }

    private static void refillDruid(Object pool) throws ReflectiveOperationException {
        var lock = (Lock) call(pool, "getLock");
        lock.lock();
        try {
            call(pool, "emptySignal");
        } finally {
            lock.unlock();
        }
    }

    private static void quietly(Step step) {
        try {
            step.run();
        } catch (SQLException | ReflectiveOperationException | RuntimeException expected) {
            // The connection is dead by now, and the remaining steps still give the pool its place back.
        }
    }

    private interface Step {
        void run() throws SQLException, ReflectiveOperationException;
    }
}
