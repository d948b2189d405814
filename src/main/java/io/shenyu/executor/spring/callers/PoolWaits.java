package io.shenyu.executor.spring.callers;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.jdbc.internal.PoolUsage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Knows which tasks are waiting for a connection, and since when. */
final class PoolWaits implements PoolUsage.WaitListener, AutoCloseable {
    /** No pool says whether it is about to block. One that has a connection hands it out far sooner than this. */
    private static final long BLOCKED_NANOS = 10_000_000;

    private final Map<Wait, Long> since = new ConcurrentHashMap<>();
    private final Registration listening = PoolUsage.listen(this);

    /** Returns a test of whether one of these tasks is blocked by a pool of which this thread holds a connection. */
    @Nullable
    BooleanSupplier heldUpByCurrentThread(Predicate<TaskContext> tasks) {
        List<DataSource> held = PoolUsage.heldByCurrentThread();
        return held.isEmpty()
                ? null
                : () -> since.entrySet().stream()
                        .anyMatch(wait -> held.contains(wait.getKey().pool)
                                && System.nanoTime() - wait.getValue() >= BLOCKED_NANOS
                                && tasks.test(wait.getKey().task));
    }

    @Override
    public void waitBegan(TaskContext task, DataSource pool) {
        since.put(new Wait(task, pool), System.nanoTime());
    }

    @Override
    public void waitEnded(TaskContext task, DataSource pool) {
        since.remove(new Wait(task, pool));
    }

    @Override
    public void close() {
        listening.close();
    }

    private record Wait(TaskContext task, DataSource pool) {}
}
