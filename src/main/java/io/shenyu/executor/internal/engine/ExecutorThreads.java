package io.shenyu.executor.internal.engine;

import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.VirtualThreadSource;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.internal.ThreadCache;
import io.shenyu.executor.internal.ThreadTimer;
import io.shenyu.executor.internal.Threads;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.VirtualThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes and ends all threads of one executor. */
sealed class ExecutorThreads permits ManualExecution {
    private static final String PREFIX = "shenyu-blocking-";
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(10);
    private static final long EXIT_WAIT_NANOS = 200_000_000;

    final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final List<ThreadCache> caches = new ArrayList<>();
    private volatile List<Thread> exiting = List.of();

    // No domain name contains '#', so these cannot be taken for a domain's threads.
    private final ThreadTimer timer = new ThreadTimer(OwnedThread.factory(this, PREFIX + "timer#", loader));
    final ThreadCache delivery = newCache("delivery#");

    Timer timer() {
        return timer;
    }

    Function<DefaultDomain, Workers> newWorkers(DomainSettings settings, ExecutionMode mode) {
        String name = settings.name() + "-";
        VirtualThreadSource source = settings.virtualThreads();
        if (mode == ExecutionMode.PLATFORM) {
            return domain -> new OnDemandWorkers(domain, newCache(name), false);
        }
        if (source != null) {
            return domain -> new SourcedWorkers(domain, source, PREFIX + name, loader);
        }
        ThreadFactory factory = VirtualThreads.factory(PREFIX + name);
        Threads virtual = worker -> {
            Thread thread = factory.newThread(worker);
            thread.setContextClassLoader(loader);
            thread.start();
        };
        return domain -> new OnDemandWorkers(domain, virtual, true);
    }

    private ThreadCache newCache(String name) {
        var cache = new ThreadCache(OwnedThread.factory(this, PREFIX + name, loader), KEEP_ALIVE);
        caches.add(cache);
        return cache;
    }

    boolean ownsCurrentPlatformThread() {
        return OwnedThread.isCurrentOwnedBy(this);
    }

    void start(boolean needsVirtualThreads) {
        if (needsVirtualThreads) {
            // The JVM's first one starts threads of the JDK's. If that fails in a passing shortage, it fails for good.
            try {
                VirtualThreads.factory(PREFIX + "first#").newThread(() -> {}).start();
            } catch (LinkageError badSchedulerOption) { // the doctor must live to explain it
                Log.warn("The JVM can start no virtual thread, so tasks in virtual mode will fail", badSchedulerOption);
            }
        }
        caches.forEach(ThreadCache::reopen);
        startTimer();
        try {
            delivery.keepOneThread(); // so that outcomes arrive even when the JVM can start no thread
        } catch (OutOfMemoryError noThread) {
            timer.stop(timer.thread());
            throw noThread;
        }
    }

    void startTimer() {
        timer.start();
    }

    /** For the timer's own thread, once nothing is left to time. */
    void stopTimer() {
        timer.stop(Thread.currentThread());
    }

    /** Does what it takes for a shutdown to end. With a real clock, that is nothing. */
    void seeThrough(CompletableFuture<?> shutdown) {}

    /** Lets each thread but the timer end as soon as it has no work. */
    void stop() {
        List<Thread> threads = new ArrayList<>();
        Optional.ofNullable(timer.thread()).ifPresent(threads::add);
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
