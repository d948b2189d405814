package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.Spin;
import io.shenyu.executor.internal.StackRoom;
import io.shenyu.executor.internal.Threads;
import io.shenyu.executor.internal.VirtualThreads;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts workers for the tasks that are ready, and holds every trick for speed. A virtual thread runs one task, and a
 * platform thread all that it can get. A worker takes whichever task is next when it arrives.
 *
 * <p>Each worker signals the next before it runs a task. So one starting worker is enough for no task to depend on a blocked
 * task or callback, and a burst of quick tasks wakes few threads. But on a busy machine each link of that chain waits for a
 * core, so starts also keep up a minimum pace.
 */
final class OnDemandWorkers extends Workers {
    /**
     * A few starting virtual threads for each core keep the carriers busy. With a thread for every ready task, other domains
     * would wait behind this one's whole backlog in the JDK's scheduler.
     */
    private static final int VIRTUAL_CHAINS = 4 * Runtime.getRuntime().availableProcessors();

    private static final long PACE_NANOS = 200_000;

    /** More workers only get in each other's way at quick tasks, unless it takes more to get a share of the cores. */
    private static final long QUICK_PACE_NANOS = 1_000_000;

    /** A task is quick if it takes less time than waking a thread for it would. */
    private static final long QUICK_NANOS = 16_000;

    private static final long STAND_BY_NANOS = 100_000;
    private static final int QUICK_TASKS_PER_NAP = 16;

    /** So many live tasks keep a worker busy for much of the shortest nap. */
    private static final int BACKLOG = 32;

    // Indexes of the words, which have a cache line to themselves.
    private static final int STARTING = 8;
    private static final int LAST_START = 9;

    private final Threads threads;
    private final boolean virtual;
    private final int chains;
    private final Runnable worker;
    private final AtomicLongArray words = new AtomicLongArray(LAST_START + 8);
    private final AtomicInteger atWork = new AtomicInteger();
    private final AtomicReference<@Nullable Thread> standingBy = new AtomicReference<>();
    private final Spin lingering = new Spin();
    private final Spin joining = new Spin();

    @SuppressWarnings("UnnecessaryLambda") // made once, not for each task
    private final BooleanSupplier anyReady = () -> domain.dispatcher.countReady(1) > 0;

    // Only hints.
    private boolean tasksAreQuick;
    private boolean callerWaits;

    OnDemandWorkers(DefaultDomain domain, Threads threads, boolean virtual) {
        super(domain);
        this.threads = threads;
        this.virtual = virtual;
        this.chains = virtual ? VIRTUAL_CHAINS : 1;
        this.worker = virtual ? this::runOne : this::runAll;
    }

    @Override
    void signal(long now, boolean hasStack) {
        while (true) {
            long starting = words.get(STARTING);
            long sinceLast = now - words.get(LAST_START);
            long pace = tasksAreQuick ? QUICK_PACE_NANOS : PACE_NANOS;
            long wanted = Math.max(chains - starting, sinceLast < pace ? 0 : sinceLast / pace);
            long missing = wanted <= 0 ? 0 : domain.dispatcher.countReady(starting + wanted) - starting;
            if (missing <= 0) {
                return;
            }
            if (!hasStack) {
                StackRoom.require();
            }
            if (words.compareAndSet(STARTING, starting, starting + missing)) {
                start(missing, now);
                return;
            }
        }
    }

    private void start(long workers, long now) {
        long left = workers;
        try {
            words.lazySet(LAST_START, now);
            for (; left > 0; left--) {
                threads.start(worker);
            }
        } catch (Throwable noThread) {
            words.addAndGet(STARTING, -left);
            onNoThread(noThread);
        }
    }

    /** Tasks wait for the workers that there are. Only with none is there no hope for them. */
    private void onNoThread(Throwable cause) {
        domain.deadlines.retrySoon();
        if (cause instanceof StackOverflowError || threads.anyAlive() || words.get(STARTING) > 0) {
            return;
        }
        List<Task<?>> live = new ArrayList<>();
        domain.dispatcher.forEach(live::add);
        if (live.stream().noneMatch(task -> task.wasTaken() && !task.released && !task.isInline())) {
            live.stream()
                    .filter(Task::needsWorker)
                    .forEach(task -> task.reject(Reason.NO_THREAD, cause, Delivery.LATER));
        }
    }

    @Override
    void signalSuccessor(long now) {
        if (virtual) {
            signal(now, true);
        }
    }

    // What workers do. If one runs out of memory between tasks it leaves, and the sweep starts another.

    private void runOne() {
        words.decrementAndGet(STARTING);
        try {
            for (Task<?> task = domain.dispatcher.claimReady(); task != null && !run(task); ) {
                task = domain.dispatcher.claimReady();
            }
            // Lingering holds a carrier, so it is only for a caller that waits for its tasks.
            if (callerWaits && words.get(STARTING) == 0) {
                callerWaits = false;
                if (linger()) {
                    signal(domain.now(), true);
                }
            }
        } catch (OutOfMemoryError e) {
            // It has no task.
        }
    }

    private void runAll() {
        try {
            standBy();
        } finally {
            atWork.incrementAndGet();
            words.decrementAndGet(STARTING);
        }
        try {
            do {
                for (Task<?> task; (task = domain.dispatcher.claimReady()) != null; ) {
                    run(task);
                }
            } while (atWork.get() == 1 && linger() && anyReady.getAsBoolean());
        } catch (OutOfMemoryError e) {
            // It has no task.
        } finally {
            if (atWork.decrementAndGet() == 0) {
                LockSupport.unpark(standingBy.get());
            }
        }
    }

    /** While another worker gets through the tasks quickly, joining it would only start a third, and so on. */
    private void standBy() {
        if (tasksAreQuick && standingBy.compareAndSet(null, Thread.currentThread())) {
            for (long before = domain.dispatcher.departed() - QUICK_TASKS_PER_NAP, after;
                    atWork.get() > 0 && (after = domain.dispatcher.departed()) - before >= QUICK_TASKS_PER_NAP;
                    before = after) {
                restartPace();
                LockSupport.parkNanos(this, STAND_BY_NANOS);
            }
            standingBy.set(null);
            if (atWork.get() > 0) {
                noteDuration(STAND_BY_NANOS); // it may be blocked in a task
            }
        }
    }

    /** For the last worker. After a quick task the next often follows at once, so it may wait. Returns whether it did. */
    private boolean linger() {
        if (!tasksAreQuick || !lingering.isPromising()) {
            return false;
        }
        words.incrementAndGet(STARTING); // so that the next task wakes nobody
        try {
            restartPace();
            lingering.until(anyReady, Spin.CLOSELY);
        } finally {
            words.decrementAndGet(STARTING);
        }
        return true;
    }

    @Override
    void noteDuration(long nanos) {
        if (tasksAreQuick != (nanos < QUICK_NANOS)) {
            restartPace(); // or one quick task that lost its core would start a worker for every task that is ready
            tasksAreQuick = nanos < QUICK_NANOS;
        }
    }

    private void restartPace() {
        words.lazySet(LAST_START, domain.now());
    }

    // What callers do.

    /** Waking a parked caller costs a worker as much as a dozen quick tasks. A virtual caller has a carrier to free. */
    @Override
    void awaitBriefly(Task<?> task, BooleanSupplier done) {
        if (!tasksAreQuick || VirtualThreads.isVirtual(Thread.currentThread())) {
            return;
        }
        boolean async = task.asyncCall() != null; // a quick start says nothing of a reply, whose thread needs the core
        if (virtual && !async && !callerWaits) {
            callerWaits = true;
        }
        long live = domain.dispatcher.live();
        boolean carriersNeedCore = virtual && live > BACKLOG; // one platform worker keeps up alone
        if (!async && !carriersNeedCore && joining.isPromising()) {
            joining.until(done, live > 1 ? Spin.LOOSELY : Spin.CLOSELY);
        } else if (domain.now() - task.submittedAt() > QUICK_NANOS && live > BACKLOG) {
            // It is likely one of many. A caller that has only this task waits as soon as it is submitted.
            LockSupport.parkNanos(1); // the shortest nap, after which several are done
        }
    }
}
