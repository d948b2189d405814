package io.shenyu.executor.internal;

import io.shenyu.executor.internal.Timer.Alarm;
import java.util.Arrays;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The real timer: one platform thread that sleeps until the earliest alarm. A scheduled executor would not do, because
 * its queue has a lock on which the timer could wait behind a virtual thread.
 */
public final class ThreadTimer implements Timer {
    private static final long AWAKE = Long.MIN_VALUE;
    private static final long RETRY_NANOS = 10_000_000;

    private final long origin = System.nanoTime();
    private final ThreadFactory threads;
    private volatile Entry[] alarms = {};
    private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();
    private volatile long sleepingUntil = AWAKE;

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
    public Alarm newAlarm(Runnable action) {
        var alarm = new Entry(action);
        Entry[] more = Arrays.copyOf(alarms, alarms.length + 1);
        more[alarms.length] = alarm;
        alarms = more;
        return alarm;
    }

    /** Only this takes the monitor: a restarted timer waits here for its last thread to leave. */
    private synchronized void run() {
        while (Thread.currentThread().equals(thread.get())) {
            sleepingUntil = AWAKE;
            long now = now();
            for (Entry alarm : alarms) {
                if (alarm.time.get() <= now) {
                    alarm.ring();
                }
            }
            long earliest = earliest();
            sleepingUntil = earliest;
            // A request that the second look misses comes after the write, and so unparks this thread.
            if (earliest() == earliest) {
                Thread.interrupted(); // a stray interrupt would turn parking into spinning
                LockSupport.parkNanos(this, earliest - now());
            }
        }
    }

    private long earliest() {
        long earliest = NEVER;
        for (Entry alarm : alarms) {
            earliest = Math.min(earliest, alarm.time.get());
        }
        return earliest;
    }

    private final class Entry implements Alarm {
        private final AtomicLong time = new AtomicLong(NEVER);
        private final Runnable action;

        Entry(Runnable action) {
            this.action = action;
        }

        @Override
        public void ringBy(long wanted) {
            for (long set = time.get(); wanted < set && !time.compareAndSet(set, wanted); ) {
                set = time.get();
            }
            // Also if the time was set already: whoever set it may have had no stack left for this.
            if (wanted < sleepingUntil) {
                LockSupport.unpark(thread.get());
            }
        }

        void ring() {
            time.set(NEVER);
            try {
                action.run();
            } catch (Throwable noMemory) {
                ringBy(now() + RETRY_NANOS);
            }
        }
    }
}
