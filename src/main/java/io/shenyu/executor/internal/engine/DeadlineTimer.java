package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.ThreadTimer;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Has the timer act on a domain's tasks when they are due, and sweep up after errors.
 *
 * <p>Most tasks end in time, so they are not filed by deadline: a task only makes sure that the next scan is not later
 * than its own deadline. A scan visits every task. It keeps those in order that are due so soon that another scan would
 * cost too much, and sets the time of the next. Those that are overdue go first and unsorted, since sorting a great many
 * would only make them later.
 *
 * <p>A thread that runs out of memory or stack may leave a task half done, or fail to start a worker, and cannot even tell
 * anyone. So while the domain has work, the timer also sweeps it ten times a second.
 */
final class DeadlineTimer {
    /** How far a scan looks ahead for each task that it visits. A visit costs a small part of this. */
    private static final long HORIZON_NANOS_PER_TASK = 1_000;

    /** How many tasks the timer acts on before it looks at other domains. */
    private static final int BATCH = 512;

    private static final long SWEEP_NANOS = 100_000_000;
    private static final long RETRY_NANOS = 10_000_000;

    /** Whether a task may have an {@linkplain Task#error error}. Setting it takes no call and no memory. */
    volatile boolean errorNoted;

    private final DefaultDomain domain;
    private final Timer timer;
    private final Alarm alarm;
    private final AtomicLong nextScan = new AtomicLong(Timer.NEVER);

    /** Tasks that fell due before the horizon after the last scan. */
    private final Queue<Task<?>> latecomers = new ConcurrentLinkedQueue<>();

    private volatile long horizon;

    // Only the timer uses these.
    private Queue<Task<?>> overdue = new ArrayDeque<>();
    private Queue<Due> soon = new PriorityQueue<>();
    private long nextSweep;
    private boolean cutShort;

    DeadlineTimer(DefaultDomain domain, Timer timer) {
        this.domain = domain;
        this.timer = timer;
        this.alarm = timer.newAlarm(this::ring);
    }

    /** Call once the task is in the domain's queue, and again if it falls due earlier. */
    void watch(Task<?> task) {
        long due = task.dueAt();
        if (due < horizon) {
            latecomers.add(task);
        } else {
            scanBy(due);
        }
        alarm.ringBy(due);
    }

    /** All domains are swept together, so that the timer wakes once for them. A week on a test's clock must be quick. */
    void keepSweeping(long now) {
        if (timer instanceof ThreadTimer) {
            alarm.ringBy(sweepAfter(now));
        }
    }

    private static long sweepAfter(long now) {
        return now - now % SWEEP_NANOS + SWEEP_NANOS;
    }

    /** Has the timer come back soon, since no thread could be started. */
    void retrySoon() {
        alarm.ringBy(timer.now() + RETRY_NANOS);
    }

    private void scanBy(long time) {
        for (long set = nextScan.get(); time < set && !nextScan.compareAndSet(set, time); ) {
            set = nextScan.get();
        }
    }

    private void ring() {
        long now = timer.now();
        // Under a flood, a scan that came before the overdue were done could put the same task last again and again.
        boolean mustScan = cutShort || errorNoted || (overdue.isEmpty() && nextScan.get() <= now);
        cutShort = true;
        if (now >= nextSweep) {
            nextSweep = sweepAfter(now);
            domain.dispatcher.trim();
        }
        if (mustScan) {
            scan(now);
        }
        long next = fireDue(now);
        domain.resume();
        cutShort = false;
        if (!domain.isQuiet() || !latecomers.isEmpty()) {
            keepSweeping(now);
            alarm.ringBy(Math.min(next, nextScan.get()));
        } else if (next != Timer.NEVER) {
            forgetScan();
        }
    }

    private void forgetScan() {
        overdue = new ArrayDeque<>();
        soon = new PriorityQueue<>();
    }

    private void scan(long now) {
        errorNoted = false;
        nextScan.set(Timer.NEVER);
        forgetScan();
        horizon = now + domain.dispatcher.live() * HORIZON_NANOS_PER_TASK;
        domain.dispatcher.forEach(task -> {
            Throwable error = task.error;
            if (error != null) {
                recover(task, error, now);
            }
            long due = task.dueAt();
            if (due <= now) {
                overdue.add(task);
            } else {
                file(task, due);
            }
        });
    }

    private static void recover(Task<?> task, Throwable error, long now) {
        task.error = null;
        try {
            task.recover(error, now);
        } catch (Throwable stillNoMemory) {
            task.error = error;
            throw stillNoMemory;
        }
    }

    private void file(Task<?> task, long due) {
        if (due <= horizon) {
            soon.add(new Due(due, task));
        } else {
            scanBy(due);
        }
    }

    /** Acts on a batch of the tasks that are due, and returns when the next one is. */
    private long fireDue(long now) {
        for (int i = 0; i < BATCH; i++) {
            Task<?> latecomer = latecomers.poll();
            if (latecomer != null) {
                file(latecomer, latecomer.dueAt());
            }
            Task<?> task = pollDue(now);
            if (task != null) {
                task.onDue(now);
                file(task, task.dueAt()); // a commit may have moved its deadline
            } else if (latecomer == null) {
                return soon.isEmpty() ? Timer.NEVER : soon.element().time;
            }
        }
        return now;
    }

    private @Nullable Task<?> pollDue(long now) {
        if (!overdue.isEmpty()) {
            return overdue.remove();
        }
        return soon.isEmpty() || soon.element().time > now ? null : soon.remove().task;
    }

    private record Due(long time, Task<?> task) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return time != other.time
                    ? Long.compare(time, other.time)
                    : Long.compare(task.position, other.task.position);
        }
    }
}
