package io.shenyu.executor.internal;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The real timer: one platform thread that sleeps until the earliest alarm. */
public final class ThreadTimer extends Timer {
    private static final long RETRY_NANOS = 10_000_000;

    private final long origin = System.nanoTime();
    private final ThreadFactory threads;
    private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();
    private volatile long sleepingUntil = NEVER;

    /** Creates a timer that rings nothing until it is started. */
    public ThreadTimer(ThreadFactory threads) {
        this.threads = threads;
    }

    /** Starts a thread in place of any earlier one. It also rings what fell due while there was none. */
    public void start() {
        Thread next = threads.newThread(this::run);
        LockSupport.unpark(thread.getAndSet(next));
        next.start();
    }

    /** Returns the thread, if there is one. */
    public @Nullable Thread thread() {
        return thread.get();
    }

    /** Lets that thread end, unless another has taken its place. */
    public void stop(@Nullable Thread last) {
        thread.compareAndSet(last, null);
        LockSupport.unpark(last);
    }

    @Override
    public long now() {
        return System.nanoTime() - origin;
    }

    @Override
    void onRequest(long time) {
        if (time < sleepingUntil) {
            LockSupport.unpark(thread.get());
        }
    }

    /** Only this takes the monitor: a restarted timer waits here for its last thread to leave. */
    private synchronized void run() {
        Ring unfinished = null;
        while (Thread.currentThread().equals(thread.get())) {
            try {
                if (unfinished != null) {
                    unfinished.alarm().earliest = NEVER;
                    unfinished.alarm().ringBy(now());
                    unfinished = null;
                }
                sleepingUntil = NEVER; // so that a request which this look misses unparks the thread
                Ring first = firstRing();
                if (first != null && first.time() <= now()) {
                    unfinished = first;
                    ring(first);
                    unfinished = null;
                } else {
                    sleepingUntil = first == null ? NEVER : first.time();
                    Thread.interrupted(); // a stray interrupt would turn parking into spinning
                    LockSupport.parkNanos(this, sleepingUntil - now());
                }
            } catch (Throwable noMemory) {
                LockSupport.parkNanos(this, RETRY_NANOS);
            }
        }
    }
}
