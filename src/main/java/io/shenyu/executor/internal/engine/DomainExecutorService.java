package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.StackRoom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A domain as an {@code ExecutorService}, with a lifecycle of its own. */
final class DomainExecutorService extends AbstractExecutorService {
    private static final long POLL_NANOS = 1_000_000;

    private final BoundedDomain domain;

    /** The tasks that have not ended, each with the number of its submission. */
    private final Map<ViewTask<?>, Long> unfinished = new ConcurrentHashMap<>();

    private final AtomicLong submitted = new AtomicLong();
    private final AtomicLong ended = new AtomicLong();
    private volatile boolean shutdown;

    DomainExecutorService(BoundedDomain domain) {
        this.domain = domain;
    }

    @Override
    public void execute(Runnable command) {
        ViewTask<?> task = ViewTask.of(requireNonNull(command, "command must not be null"));
        Runnable onEnd = () -> {
            if (unfinished.remove(task) != null) {
                ended.incrementAndGet();
            }
        };
        if (!shutdown) {
            StackRoom.require(); // to undo the next step
            unfinished.put(task, submitted.incrementAndGet());
            // Read again, so that a shutdown sees the task or this sees the shutdown.
            if (!shutdown) {
                try {
                    task.submitTo(domain, onEnd);
                } catch (Error noStackOrMemory) {
                    onEnd.run();
                    throw noStackOrMemory;
                }
                return;
            }
            onEnd.run();
            if (task.withdraw() == null) {
                return; // shutdownNow has handed it back
            }
        }
        throw new TaskRejectedException(domain.name(), TaskRejectedException.Reason.CLOSED);
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> callable) {
        return new ViewTask<>(callable);
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable runnable, T value) {
        return new ViewTask<>(Executors.callable(runnable, value));
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Durations.FOREVER, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new AssertionError(e);
        }
    }

    // The inherited method hides each task in a wrapper, so losers would stay queued and a dropped task would hang it.
    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        long deadline = System.nanoTime() + Math.max(0, unit.toNanos(timeout));
        BlockingQueue<Future<T>> done = new LinkedBlockingQueue<>();
        List<ViewTask<T>> futures = new ArrayList<>();
        for (Callable<T> task : tasks) {
            futures.add(new ViewTask<>(task) {
                @Override
                protected void done() {
                    done.add(this);
                }
            });
        }
        if (futures.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task, but the collection is empty");
        }
        try {
            futures.forEach(this::execute);
            return firstResult(done, futures.size(), deadline);
        } finally {
            for (int i = futures.size() - 1; i >= 0; i--) {
                futures.get(i).cancel(true);
            }
        }
    }

    private static <T extends @Nullable Object> T firstResult(BlockingQueue<Future<T>> done, int count, long deadline)
            throws InterruptedException, ExecutionException, TimeoutException {
        while (true) {
            Future<T> next = done.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (next == null) {
                throw new TimeoutException("No task of invokeAny succeeded in time");
            }
            try {
                return next.get();
            } catch (ExecutionException | CancellationException e) {
                if (--count == 0) {
                    throw e instanceof ExecutionException failure ? failure : new ExecutionException(e);
                }
            }
        }
    }

    @Override
    public void shutdown() {
        shutdown = true;
    }

    @Override
    public List<Runnable> shutdownNow() {
        shutdown = true;
        List<ViewTask<?>> tasks = unfinished.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .<ViewTask<?>>map(Map.Entry::getKey)
                .toList();
        // Withdraw them all first, or stopping one would start the next.
        List<Runnable> neverStarted =
                tasks.stream().map(ViewTask::withdraw).filter(Objects::nonNull).collect(Collectors.toList());
        tasks.forEach(ViewTask::stop);
        return neverStarted;
    }

    @Override
    public boolean isShutdown() {
        return shutdown || domain.isShutDown();
    }

    @Override
    public boolean isTerminated() {
        return isShutdown() && ended.get() == submitted.get();
    }

    /** Polls, because the executor does not know its views and so could not wake them when it shuts down. */
    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        long start = System.nanoTime();
        for (long waited = 0; !isTerminated(); waited = System.nanoTime() - start) {
            if (waited >= unit.toNanos(timeout)) {
                return false;
            }
            long nap = Math.min(Math.max(POLL_NANOS, waited / 8), 100 * POLL_NANOS);
            TimeUnit.NANOSECONDS.sleep(Math.min(nap, unit.toNanos(timeout) - waited));
        }
        return true;
    }

    @Override
    public String toString() {
        return "ExecutorService[" + domain.name() + "]";
    }
}
