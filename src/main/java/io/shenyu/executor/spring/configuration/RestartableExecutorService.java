package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.Domain;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@link ExecutorService} view across the generations of a {@link RestartableDomain}. */
final class RestartableExecutorService implements ExecutorService {
    private final Supplier<Domain> generation;
    private final Map<Domain, ExecutorService> views = new ConcurrentHashMap<>();
    private volatile boolean shutDown;

    RestartableExecutorService(Supplier<Domain> generation) {
        this.generation = generation;
    }

    private ExecutorService current() {
        ExecutorService view = views.computeIfAbsent(generation.get(), Domain::newExecutorService);
        // Read after the view is published: either this sees the flag, or shutdown() sees the view.
        if (shutDown) {
            view.shutdown();
        }
        return view;
    }

    @Override
    public void shutdown() {
        shutDown = true;
        views.values().forEach(ExecutorService::shutdown);
    }

    @Override
    public List<Runnable> shutdownNow() {
        shutDown = true;
        return views.values().stream()
                .flatMap(view -> view.shutdownNow().stream())
                .toList();
    }

    @Override
    public boolean isShutdown() {
        return current().isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return current().isTerminated() && views.values().stream().allMatch(ExecutorService::isTerminated);
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        long start = System.nanoTime();
        long nanos = Math.max(0, unit.toNanos(timeout));
        boolean terminated = current().awaitTermination(nanos, TimeUnit.NANOSECONDS);
        for (ExecutorService view : views.values()) {
            terminated &= view.awaitTermination(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
        }
        return terminated;
    }

    @Override
    public void execute(Runnable task) {
        current().execute(task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return current().submit(task);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return current().submit(task, result);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return current().submit(task);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return current().invokeAll(tasks);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        return current().invokeAll(tasks, timeout, unit);
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        return current().invokeAny(tasks);
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return current().invokeAny(tasks, timeout, unit);
    }
}
