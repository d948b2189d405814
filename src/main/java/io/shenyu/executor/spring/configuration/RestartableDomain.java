package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.RunningTask;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** One domain across the generations of a {@link RestartableExecutor}. Work goes to the newest; counters cover all. */
final class RestartableDomain implements Domain {
    private final List<Domain> generations = new CopyOnWriteArrayList<>();
    private volatile Domain current;

    RestartableDomain(Domain first) {
        generations.add(first);
        current = first;
    }

    /** Shares a lock with {@link #resize}, which could otherwise change the old generation after it was copied. */
    synchronized void continueIn(Domain next) {
        next.resize(current.maxConcurrency(), current.maxPendingTasks());
        generations.add(next);
        current = next;
    }

    @Override
    public synchronized void resize(int maxConcurrency, int maxPendingTasks) {
        current.resize(maxConcurrency, maxPendingTasks);
    }

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submit(Callable<T> task) {
        return current.submit(task);
    }

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submit(Callable<T> task, TaskOptions<? super T> options) {
        return current.submit(task, options);
    }

    @Override
    public DomainStats stats() {
        return generations.stream().map(Domain::stats).reduce(Totals::of).orElseThrow();
    }

    @Override
    public List<RunningTask> runningTasks() {
        return generations.stream()
                .flatMap(generation -> generation.runningTasks().stream())
                .toList();
    }

    @Override
    public ExecutorService newExecutorService() {
        return new RestartableExecutorService(() -> current);
    }

    @Override
    public String name() {
        return current.name();
    }

    @Override
    public ExecutionMode mode() {
        return current.mode();
    }

    @Override
    public int maxConcurrency() {
        return current.maxConcurrency();
    }

    @Override
    public int maxPendingTasks() {
        return current.maxPendingTasks();
    }

    @Override
    public long maxRetainedBytes() {
        return current.maxRetainedBytes();
    }

    @Override
    public Duration taskTimeout() {
        return current.taskTimeout();
    }

    @Override
    public String toString() {
        return current.toString();
    }
}
