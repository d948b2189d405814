package io.shenyu.executor.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs each job on the most recently idle thread or on a new one. It has no queue, no lock and no limit: its callers
 * count their threads. While closed it still runs jobs, but keeps no idle thread.
 */
public final class ThreadCache implements Threads {
    /** The JVM logs each thread that it fails to start, so it is not asked again at once. */
    private static final long REFUSAL_NANOS = 10_000_000;

    @SuppressWarnings("UnnecessaryLambda") // a marker, which never runs
    private static final Runnable RETIRED = () -> {};

    private final ThreadFactory factory;
    private final long keepAliveNanos;
    private final Deque<Resident> idle = new ConcurrentLinkedDeque<>();

    @SuppressWarnings("deprecation") // threadId() needs Java 19
    private final Set<Thread> threads = new ConcurrentSkipListSet<>(Comparator.comparingLong(Thread::getId));

    private volatile boolean closed;
    private volatile @Nullable OutOfMemoryError refusal;
    private volatile long refusedAt;

    /** Creates a cache whose idle threads retire after {@code keepAlive}. */
    public ThreadCache(ThreadFactory factory, Duration keepAlive) {
        this.factory = factory;
        this.keepAliveNanos = keepAlive.toNanos();
    }

    @Override
    public void start(Runnable job) {
        for (Resident resident = idle.pollFirst(); resident != null; resident = idle.pollFirst()) {
            if (resident.job.compareAndSet(null, job)) {
                LockSupport.unpark(resident.thread);
                return;
            }
        }
        OutOfMemoryError recent = refusal;
        if (recent != null && System.nanoTime() - refusedAt < REFUSAL_NANOS) {
            throw recent;
        }
        startThread(job, false);
    }

    /** Starts a thread that does not retire until the cache is closed, so that jobs run even if no other can start. */
    public void keepOneThread() {
        startThread(() -> {}, true);
    }

    @Override
    public boolean anyAlive() {
        return threads.stream().anyMatch(Thread::isAlive);
    }

    /** Lets every thread end as soon as it is idle, and returns them all. */
    public List<Thread> close() {
        closed = true;
        List<Thread> remaining = new ArrayList<>(threads);
        remaining.forEach(LockSupport::unpark);
        return remaining;
    }

    /** Keeps idle threads again. */
    public void reopen() {
        closed = false;
    }

    private void startThread(Runnable job, boolean kept) {
        var resident = new Resident(job, kept);
        threads.add(resident.thread);
        try {
            resident.thread.start();
        } catch (OutOfMemoryError noThread) {
            refusedAt = System.nanoTime();
            refusal = noThread;
            threads.remove(resident.thread);
            throw noThread;
        }
    }

    private final class Resident implements Runnable {
        final Thread thread = factory.newThread(this);

        /** Null while the thread is idle. Giving it a job and retiring race for this, so only one of them happens. */
        final AtomicReference<@Nullable Runnable> job;

        private final boolean kept;

        Resident(Runnable first, boolean kept) {
            this.job = new AtomicReference<>(first);
            this.kept = kept;
        }

        @Override
        public void run() {
            do {
                requireNonNull(job.get()).run();
            } while (awaitJob());
            try {
                threads.remove(thread);
                idle.removeLastOccurrence(this);
            } catch (OutOfMemoryError e) {
                // Nobody gives a job to a thread that has retired.
            }
        }

        private boolean awaitJob() {
            job.set(null);
            enlist();
            long idleSince = System.nanoTime();
            while (job.get() == null) {
                OwnedThread.resetCurrent();
                long patience = kept ? Durations.FOREVER : keepAliveNanos - (System.nanoTime() - idleSince);
                if (patience > 0 && !closed) {
                    LockSupport.parkNanos(this, patience);
                } else if (job.compareAndSet(null, RETIRED)) {
                    return false;
                }
            }
            OwnedThread.resetCurrent();
            return true;
        }

        private void enlist() {
            while (true) {
                try {
                    idle.addFirst(this);
                    return;
                } catch (OutOfMemoryError e) {
                    LockSupport.parkNanos(this, REFUSAL_NANOS);
                }
            }
        }
    }
}
