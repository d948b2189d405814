package io.shenyu.executor;

import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.internal.ThreadCache;
import io.shenyu.executor.internal.ThreadTimer;
import io.shenyu.executor.internal.VirtualThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes and ends all threads of one executor. */
final class ExecutorThreads {
    private static final String PREFIX = "shenyu-blocking-";
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(10);
    private static final long EXIT_WAIT_NANOS = 200_000_000;

    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final List<ThreadCache> caches = new ArrayList<>();
    private volatile List<Thread> exiting = List.of();

    // No domain name contains '#', so these cannot be taken for a domain's threads.
    final ThreadTimer timer = ThreadTimer.start(OwnedThread.factory(this, PREFIX + "timer#", loader));
    final ThreadCache delivery = newCache("delivery#", 1);

    ExecutorThreads() {
        // One delivery thread always stands by, so that outcomes arrive even when the JVM can start no thread.
        try {
            delivery.execute(() -> {});
        } catch (OutOfMemoryError noThread) {
            timer.close();
            throw noThread;
        }
    }

    WorkerThreads newWorkers(DomainSettings domain, ExecutionMode mode) {
        String name = domain.name() + "-";
        if (mode == ExecutionMode.PLATFORM) {
            return new WorkerThreads.Alike(newCache(name, 0));
        }
        if (domain.virtualThreads() != null) {
            return new SourcedThreads(domain.virtualThreads(), PREFIX + name, loader);
        }
        ThreadFactory factory = VirtualThreads.factory(PREFIX + name);
        return new WorkerThreads.Alike(worker -> {
            Thread thread = factory.newThread(worker);
            thread.setContextClassLoader(loader);
            thread.start();
        });
    }

    private ThreadCache newCache(String name, int threadsToKeep) {
        var cache = new ThreadCache(OwnedThread.factory(this, PREFIX + name, loader), KEEP_ALIVE, threadsToKeep);
        caches.add(cache);
        return cache;
    }

    boolean ownsCurrentPlatformThread() {
        return OwnedThread.isCurrentOwnedBy(this);
    }

    /** Lets each thread end as soon as it has no work. */
    void close() {
        List<Thread> threads = new ArrayList<>(List.of(timer.close()));
        caches.forEach(cache -> threads.addAll(cache.close()));
        exiting = threads;
    }

    /** Gives the threads a moment to be gone, for callers that look for leaked threads next. */
    void awaitExit() throws InterruptedException {
        long deadline = System.nanoTime() + EXIT_WAIT_NANOS;
        for (Thread thread : exiting) {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
        exiting = List.of();
    }
}
