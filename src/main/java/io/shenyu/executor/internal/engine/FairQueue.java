package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares a domain among keys: they take turns for slots, each is held to its {@link Share}, and when the queue is full the
 * one with the most waiting tasks gives up its newest.
 *
 * <p>One thread at a time is the <i>writer</i>, and works on ordinary maps. Others never wait for it. They leave new
 * tasks in the {@link TaskQueue} and departures in a list, and the writer takes those in before it leaves. The shares
 * only summarise the task queue, so they are made anew from it if an error has left them in doubt.
 */
final class FairQueue {
    /** A writer that has taken in so many tasks hands over, so that a flood cannot keep an event loop here. */
    private static final int BATCH = 256;

    // A rejection names so many keys, and looks at so many to find them.
    private static final int KEYS_NAMED = 3;
    private static final int KEYS_SEARCHED = 64;

    private static final int STRIPES = 1024;
    private static final int QUIET_BACKLOG = 4;
    private static final AtomicIntegerFieldUpdater<FairQueue> WRITING =
            AtomicIntegerFieldUpdater.newUpdater(FairQueue.class, "writing");

    private final Dispatcher dispatcher;
    private final TaskQueue tasks;
    private final Runnable updateLater;
    private final TaskQueue.Cursor arrivals;
    private final Queue<Task<?>> departures = new ConcurrentLinkedQueue<>();

    /** Tasks with a slot, for the workers. They could not find them behind those that wait. */
    private final Queue<Task<?>> ready = new ConcurrentLinkedQueue<>();

    /** By the hash of their keys, about how many tasks are yet to be judged. Null while the writer keeps up. */
    private final AtomicReference<@Nullable AtomicIntegerArray> backlog = new AtomicReference<>();

    private volatile long judgedUpTo;
    private volatile int pending;
    private volatile boolean changed;
    private volatile boolean inDoubt = true;

    /** 0 or 1. A field, so that a writer with no stack left can still clear it. */
    private volatile int writing;

    private Share domain = new Share();

    FairQueue(Dispatcher dispatcher, TaskQueue tasks, Runnable updateLater) {
        this.dispatcher = dispatcher;
        this.tasks = tasks;
        this.updateLater = updateLater;
        this.arrivals = tasks.new Cursor(task -> !task.seen);
        this.judgedUpTo = tasks.added();
    }

    /**
     * Leaves a task for the writer to judge, unless its key has already left more than the domain could hold. Once many
     * keys together have left far more, only quiet ones get in.
     */
    boolean offer(Task<?> task) {
        if (tasks.added() - judgedUpTo > BATCH) {
            AtomicIntegerArray counts = requireNonNull(
                    backlog.updateAndGet(known -> known != null ? known : new AtomicIntegerArray(STRIPES)));
            long capacity = dispatcher.capacity();
            boolean flooded = dispatcher.live() > BATCH + 2 * capacity;
            if (counts.get(stripeOf(task)) > (flooded ? Math.max(QUIET_BACKLOG, capacity / STRIPES) : capacity)) {
                return false;
            }
            counts.incrementAndGet(stripeOf(task));
            task.inBacklog = true;
        }
        return tasks.add(task, Long.MAX_VALUE);
    }

    /** A canceller and the writer may both come here, which only lets one more task in. */
    private void leaveBacklog(Task<?> task) {
        AtomicIntegerArray counts = task.inBacklog ? backlog.get() : null;
        task.inBacklog = false;
        if (counts != null && counts.get(stripeOf(task)) > 0) {
            counts.decrementAndGet(stripeOf(task));
        }
    }

    private static int stripeOf(Task<?> task) {
        return Math.floorMod(task.keys.hash(), STRIPES);
    }

    /** Leaves a task that has been released for the writer to forget. */
    void remove(Task<?> task) {
        if (task.hadSlot() && !task.wasTaken()) {
            ready.remove(task);
        }
        leaveBacklog(task);
        if (task.accepted || task.beingJudged) { // else the writer finds that it has ended, however late it comes
            departures.add(task);
        }
    }

    /** Takes in all that has changed, or leaves that to the thread which is at it. */
    void update(@Nullable Task<?> submitted) {
        changed = true;
        for (int steps = 0; changed && WRITING.compareAndSet(this, 0, 1); steps++) {
            try {
                if (steps == BATCH) {
                    break;
                }
                changed = false;
                if (inDoubt) {
                    rebuild();
                }
                step(submitted);
            } catch (Throwable noStackOrMemory) {
                inDoubt = true;
                throw noStackOrMemory;
            } finally {
                writing = 0;
            }
        }
        if (changed && writing == 0) {
            updateLater.run();
        }
    }

    private void step(@Nullable Task<?> submitted) {
        long added = tasks.added();
        Task<?> arrival = arrivals.first(); // before the departures, so that it gets the room that was made before it
        for (Task<?> gone = departures.poll(); gone != null; gone = departures.poll()) {
            forget(gone);
        }
        Limits limits = dispatcher.limits();
        grantFreeSlots(limits);
        if (arrival != null) {
            arrival.beingJudged = true;
            takeIn(arrival, limits, arrival.equals(submitted) ? Delivery.BY_SUBMITTER : Delivery.LATER);
            arrival.seen = true;
            added = arrival.position;
            leaveBacklog(arrival);
        }
        judgedUpTo = added;
        pending = domain.pending();
        if (arrivals.first() != null || !departures.isEmpty()) {
            changed = true;
        } else if (backlog.get() != null) {
            backlog.set(null);
        }
    }

    private void grantFreeSlots(Limits limits) {
        for (Task<?> task; (task = domain.next(domain.freeSlots(limits), limits)) != null; ) {
            if (dispatcher.grant(task) || task.hadSlot()) {
                activate(task, requireNonNull(task.share));
            } else if (task.isWaiting()) {
                return; // a thread that has not heard of keys yet holds the slot, and will come here
            } else {
                forget(task);
            }
        }
    }

    private void takeIn(Task<?> task, Limits limits, Delivery delivery) {
        if (task.accepted) {
            restore(task);
            changed = true;
            return;
        }
        Share share;
        try {
            share = domain.of(task.keys);
        } catch (Throwable fromEquals) {
            task.refuse(Outcome.FAILED, fromEquals, delivery);
            return;
        }
        if (!task.isWaiting()) {
            return;
        }
        boolean hasSlot = share.freeSlots(limits) > 0;
        boolean needsVictim = !hasSlot && domain.pending() >= limits.maxPendingTasks();
        Task<?> victim = needsVictim ? share.victim() : null;
        if (needsVictim && victim == null) {
            reject(task, Reason.QUEUE_FULL, false, delivery);
        } else if (task.retainedBytes() > 0
                && (share.freeBytes(dispatcher.freeBytes()) <= 0 || !dispatcher.chargeBytes(task))) {
            reject(task, Reason.MEMORY_LIMIT, false, delivery);
        } else {
            task.accepted = true;
            if (hasSlot && dispatcher.grant(task)) {
                activate(task, share);
            } else {
                if (victim != null) {
                    reject(victim, Reason.QUEUE_FULL, true, Delivery.LATER);
                }
                task.share = share;
                share.enqueue(task);
                if (victim != null) {
                    forget(victim);
                }
            }
        }
    }

    private void activate(Task<?> task, Share share) {
        task.share = share;
        share.activate(task);
        if (task.needsWorker()) {
            ready.add(task);
        }
    }

    private void forget(Task<?> task) {
        Share share = task.share;
        task.share = null;
        if (share != null && domain.equals(requireNonNull(share.parent).parent)) { // else it was made before a rebuild
            share.remove(task);
        }
    }

    private void reject(Task<?> task, Reason reason, boolean evicted, Delivery delivery) {
        List<Holding> keys =
                Holding.largest(domain.sampleChildren(KEYS_SEARCHED), reason == Reason.MEMORY_LIMIT, KEYS_NAMED);
        Occupancy occupancy = dispatcher.occupancy(reason, task.retainedBytes(), keys);
        Supplier<String> details = evicted ? occupancy.asEviction() : occupancy;
        task.refuse(Outcome.REJECTED, new TaskRejectedException(task.domain.name(), reason, details), delivery);
    }

    private void rebuild() {
        domain = new Share();
        tasks.forEach(task -> {
            if (task.accepted) {
                restore(task);
                task.seen = true;
            }
        });
        inDoubt = false;
    }

    /** Counts a task that already has its place or its slot. */
    private void restore(Task<?> task) {
        if (task.released) {
            return;
        }
        Share share;
        try {
            share = domain.of(task.keys);
        } catch (RuntimeException fromEquals) {
            share = domain.of(Key.Path.NONE);
        }
        if (task.hadSlot()) {
            activate(task, share);
        } else {
            task.share = share;
            share.enqueue(task);
        }
    }

    // What any thread can do.

    @Nullable
    Task<?> pollReady() {
        return ready.poll();
    }

    int countReady(long limit) {
        int count = 0;
        for (Iterator<Task<?>> oldestFirst = ready.iterator(); count < limit && oldestFirst.hasNext(); ) {
            if (oldestFirst.next().needsWorker()) {
                count++;
            } else {
                oldestFirst.remove();
            }
        }
        return count;
    }

    /** Returns whether something is waiting for a writer. */
    boolean isBehind() {
        return changed || inDoubt || !departures.isEmpty();
    }

    int pending() {
        return pending;
    }
}
