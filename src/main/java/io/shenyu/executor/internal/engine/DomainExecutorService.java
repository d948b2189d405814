package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.StackRoom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A domain as an {@code ExecutorService}, with a lifecycle of its own. */
final class DomainExecutorService extends AbstractExecutorService {
    private static final long POLL_NANOS = 1_000_000;

    // Indexes of the counts, a cache line apart, since submitters write one and workers the other.
    private static final int SUBMITTED = 8;
    private static final int ENDED = 24;

    private final DefaultDomain domain;

    private final AtomicLongArray counts = new AtomicLongArray(ENDED + 8);
    private volatile boolean shutdown;
    private volatile boolean stopped;

    DomainExecutorService(DefaultDomain domain) {
        this.domain = domain;
    }

    @Override
    public void execute(Runnable command) {
        requireNonNull(command, "command must not be null");
        if (shutdown || !submit(new ViewTask(this, command))) {
            throw new TaskRejectedException(domain.name(), TaskRejectedException.Reason.CLOSED);
        }
    }

    private boolean submit(ViewTask task) {
        StackRoom.require(); // to undo the next step
        counts.incrementAndGet(SUBMITTED);
        // Each flag is read after a step, so that a shutdown sees the task or this sees the shutdown.
        if (shutdown) {
            task.end();
            return false;
        }
        try {
            task.submitTo(domain);
        } catch (Error noStackOrMemory) {
            task.end();
            throw noStackOrMemory;
        }
        if (!stopped) {
            return true;
        }
        boolean takenOver = task.withdraw() == null; // it runs, or shutdownNow has handed it back
        task.stop();
        return takenOver;
    }

    void countEnd() {
        counts.incrementAndGet(ENDED);
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> callable) {
        return new ViewFuture<>(callable);
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable runnable, T value) {
        return new ViewFuture<>(Executors.callable(runnable, value));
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
        List<ViewFuture<T>> futures = new ArrayList<>();
        for (Callable<T> task : tasks) {
            futures.add(new ViewFuture<>(task) {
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
        stopped = true;
        Set<ViewTask> tasks = new LinkedHashSet<>();
        domain.dispatcher.forEach(task -> {
            if (task.receiver() instanceof ViewTask own && own.isOf(this)) {
                tasks.add(own);
            }
        });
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
        return (shutdown || domain.isClosed()) && counts.get(ENDED) == counts.get(SUBMITTED);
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
