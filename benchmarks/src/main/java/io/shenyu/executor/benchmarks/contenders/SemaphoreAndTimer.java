package io.shenyu.executor.benchmarks.contenders;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;

/** What one would write by hand: an unfair semaphore for the slots, and a timer that interrupts the caller. */
public final class SemaphoreAndTimer implements Contender {
    private final Semaphore slots;
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);

    public SemaphoreAndTimer(Limits limits) {
        slots = new Semaphore(limits.slots());
        timer.setRemoveOnCancelPolicy(true);
    }

    @Override
    public Submitter withTimeout(Duration timeout) {
        return callingWithTimeout(timeout).asSubmitter();
    }

    @Override
    public Caller callingWithTimeout(Duration timeout) {
        long nanos = timeout.toNanos();
        return task -> {
            var alarm = new Alarm();
            Future<?> scheduled = timer.schedule(alarm, nanos, NANOSECONDS);
            Object result;
            boolean rang;
            try {
                slots.acquire();
                try {
                    result = task.call();
                } finally {
                    slots.release();
                }
            } finally {
                scheduled.cancel(false);
                rang = alarm.silence();
            }
            if (rang) {
                throw new TimeoutException();
            }
            return result;
        };
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }

    /** Its monitor keeps an interrupt from arriving after the call. */
    private static final class Alarm implements Runnable {
        private final Thread caller = Thread.currentThread();
        private boolean silenced;
        private boolean rang;

        @Override
        public synchronized void run() {
            if (!silenced) {
                rang = true;
                caller.interrupt();
            }
        }

        synchronized boolean silence() {
            silenced = true;
            if (rang) {
                Thread.interrupted();
            }
            return rang;
        }
    }
}
