package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Tells who holds a connection of a guarded pool, and who waits for one. A pool is the data source inside its guard. */
public final class PoolUsage {
    /** Of the JDK's types, and emptied by whichever thread closes, so a server's thread keeps no class loader alive. */
    private static final ThreadLocal<List<AtomicReference<@Nullable DataSource>>> HELD = new ThreadLocal<>();

    private static final List<WaitListener> LISTENERS = new CopyOnWriteArrayList<>();

    private PoolUsage() {}

    /** Returns the pool of each connection that this thread has borrowed, and that is still open. */
    public static List<DataSource> heldByCurrentThread() {
        var held = HELD.get();
        List<DataSource> pools = new ArrayList<>(0);
        for (int i = 0; held != null && i < held.size(); i++) {
            DataSource pool = held.get(i).get();
            if (pool != null) {
                pools.add(pool);
            }
        }
        return pools;
    }

    /** Tells the listener of every task's wait, for any pool, until the result is closed. */
    public static Registration listen(WaitListener listener) {
        LISTENERS.add(listener);
        return () -> LISTENERS.remove(listener);
    }

    /** Notes that this thread holds a connection of the pool, until the result is closed. */
    public static Registration hold(DataSource pool) {
        var held = HELD.get();
        if (held == null) {
            held = new ArrayList<>(2);
            HELD.set(held);
        }
        for (int i = held.size() - 1; i >= 0; i--) {
            if (held.get(i).get() == null) {
                held.remove(i);
            }
        }
        var entry = new AtomicReference<@Nullable DataSource>(pool);
        held.add(entry);
        return () -> entry.setRelease(null);
    }

    /** Notes that the task waits for the pool, until the result is closed. */
    public static Registration await(TaskContext task, DataSource pool) {
        if (LISTENERS.isEmpty()) {
            return () -> {};
        }
        WaitListener[] told = LISTENERS.toArray(new WaitListener[0]);
        for (WaitListener listener : told) {
            listener.waitBegan(task, pool);
        }
        return () -> {
            for (WaitListener listener : told) {
                listener.waitEnded(task, pool);
            }
        };
    }

    /** Is called on the task's thread around each {@code getConnection}, however short. It must be quick, and not throw. */
    public interface WaitListener {
        /** The task is about to ask the pool. */
        void waitBegan(TaskContext task, DataSource pool);

        /** The task has its connection, or has given up. */
        void waitEnded(TaskContext task, DataSource pool);
    }
}
