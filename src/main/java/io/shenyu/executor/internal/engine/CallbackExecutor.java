package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.OwnedThread;
import io.shenyu.executor.internal.StackRoom;
import io.shenyu.executor.internal.Threads;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs jobs that may block, in FIFO order, on at most {@link #THREADS} borrowed threads. While jobs wait, one thread is
 * always starting and starts the next, so a blocked job delays no other and quick jobs need few threads.
 */
final class CallbackExecutor {
    static final int THREADS = 64;

    /** How many jobs wait in an executor that {@linkplain #isFull() is full}. */
    static final int BACKLOG = 1024;

    private static final AtomicIntegerFieldUpdater<CallbackExecutor> STARTING =
            AtomicIntegerFieldUpdater.newUpdater(CallbackExecutor.class, "starting");

    private final Threads threads;
    private final Growth growth;
    private final Runnable resumeSoon;
    private final Runnable drain = this::drain;
    private final Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();
    private final AtomicInteger posted = new AtomicInteger();
    private final AtomicInteger taken = new AtomicInteger();
    private final AtomicInteger borrowed = new AtomicInteger();

    /** 0 or 1. A field, so that a caller with no stack left can still clear it. */
    private volatile int starting;

    /** Creates an executor that runs {@code resumeSoon} if it gets no thread. Its owner then calls {@link #resume()}. */
    CallbackExecutor(Threads threads, Growth growth, Runnable resumeSoon) {
        this.growth = growth;
        this.threads = threads;
        this.resumeSoon = resumeSoon;
    }

    /** Queues a job. Never blocks and never refuses. */
    void post(Runnable job) {
        jobs.add(job);
        posted.incrementAndGet();
        resume();
    }

    /** Starts a thread if jobs wait for one. */
    void resume() {
        if (starting == 0 && !jobs.isEmpty() && !isSaturated() && STARTING.compareAndSet(this, 0, 1)) {
            try {
                StackRoom.require();
                threads.start(drain);
            } catch (Throwable noThread) {
                starting = 0;
                resumeSoon.run();
            }
        }
    }

    /** Returns whether no job is waiting or running. */
    boolean isIdle() {
        return jobs.isEmpty() && borrowed.get() == 0;
    }

    /** Returns whether a job posted now would have to wait for another to end. */
    boolean isSaturated() {
        return borrowed.get() >= THREADS;
    }

    boolean hasWaitingJobs() {
        return !jobs.isEmpty();
    }

    boolean isFull() {
        return isSaturated() && backlog() >= BACKLOG;
    }

    /** Returns about how many jobs wait. */
    int backlog() {
        return jobs.isEmpty() ? 0 : posted.get() - taken.get();
    }

    private void drain() {
        standBy();
        boolean welcome = borrowed.incrementAndGet() <= THREADS;
        starting = 0;
        try {
            for (Runnable job; welcome && (job = jobs.poll()) != null; OwnedThread.resetCurrent()) {
                taken.incrementAndGet();
                run(job);
            }
        } finally {
            borrowed.decrementAndGet();
        }
        resume(); // for a job whose poster saw this thread as the last that there may be
    }

    private void run(Runnable job) {
        try {
            resume();
        } catch (OutOfMemoryError e) {
            // The sweep resumes the other jobs. This one must not be lost.
        }
        try {
            job.run();
        } catch (Throwable e) {
            Log.warn("A callback failed", e);
        }
    }

    /** While another thread is getting through the jobs quickly, joining it would only start a third, and so on. */
    private void standBy() {
        for (int before = taken.get() - growth.jobs; borrowed.get() > 0 && taken.get() - before >= growth.jobs; ) {
            before = taken.get();
            LockSupport.parkNanos(this, growth.nanos);
        }
    }

    /** When another thread joins those that are at work: once they take fewer than so many jobs in so much time. */
    enum Growth {
        /** For jobs that often block. */
        EAGER(8, 100_000),
        /** For jobs that mostly use the CPU, where more threads would only take it from the timer. */
        RELUCTANT(1, 10_000_000);

        private final int jobs;
        private final long nanos;

        Growth(int jobs, long nanos) {
            this.jobs = jobs;
            this.nanos = nanos;
        }
    }
}
