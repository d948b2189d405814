package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.shedding.Load;
import io.shenyu.executor.internal.shedding.Shedding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Admits a domain's tasks, and decides who gets the next slot.
 *
 * <h2>Admission</h2>
 *
 * A task is <i>live</i> from its admission until it is released. The {@link TaskQueue} numbers the tasks that came, and
 * the {@link Counters} count those that left, so a task fits if its number is less than the departures plus the slots and
 * places. One compare-and-set both checks that and makes the task visible.
 *
 * <h2>Slots</h2>
 *
 * Whoever adds a task or changes the limits calls {@link #dispatch}, and whoever frees a slot {@link #refill}. Both grant
 * free slots to the oldest waiting tasks. A task that has been granted one is <i>ready</i>. If its caller is waiting to
 * run it, that caller is woken; any other is {@linkplain #claimReady claimed} by a worker. Slots are counts, not threads.
 *
 * <h2>Keys</h2>
 *
 * From its first keyed task on, a domain leaves both decisions to a {@link FairQueue}, which may also reject a task that is
 * already in the queue.
 *
 * <h2>No waiting</h2>
 *
 * Nothing here waits for another thread. With more threads than cores the holder of a lock loses its core, and a lock that
 * queues may wake a virtual thread while every carrier is pinned.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // under the monitor
final class Dispatcher implements Load {
    private static final AtomicIntegerFieldUpdater<QueueEntry> HOLDS_BYTES =
            AtomicIntegerFieldUpdater.newUpdater(QueueEntry.class, "holdsBytes");
    private static final AtomicIntegerFieldUpdater<QueueEntry> ABORT_COUNTED =
            AtomicIntegerFieldUpdater.newUpdater(QueueEntry.class, "abortCounted");
    private static final AtomicReferenceFieldUpdater<Dispatcher, @Nullable FairQueue> FAIR_QUEUE =
            AtomicReferenceFieldUpdater.newUpdater(Dispatcher.class, FairQueue.class, "fairQueue");

    private final TaskQueue tasks = new TaskQueue();
    private final Shedding shedding = new Shedding(this);
    private final TaskQueue.Cursor waiting = tasks.new Cursor(Task::isWaiting);
    private final TaskQueue.Cursor unclaimed = tasks.new Cursor(Task::needsWorker);
    private final Counters counters = new Counters();
    private final AtomicLong retainedBytes = new AtomicLong();
    private final AtomicInteger callsBeyondLimit = new AtomicInteger();

    /** Calls that run in the slot of an enclosing task. They are here only for the timer. */
    private final TaskQueue nestedCalls = new TaskQueue();

    private final Runnable dispatchLater;
    private volatile Limits limits;
    private volatile @Nullable FairQueue fairQueue;

    /** A past count of departures, so that submitters seldom read what workers write. */
    private volatile long departuresSeen;

    /** Whether the last dispatch ended for want of a slot. If not, a task that waits has its own dispatch to come. */
    private volatile boolean foundFull;

    /** Slots that a thread had no stack left to return. Written under this monitor, which takes no call. */
    private volatile int slotsOwed;

    Dispatcher(Limits limits, Runnable dispatchLater) {
        this.limits = limits;
        this.dispatchLater = dispatchLater;
    }

    // Admission.

    /** Returns whether a task without a key is sure to be rejected. It writes nothing, so overload stays cheap. */
    boolean isFull() {
        long added = tasks.added();
        Limits budget = limits;
        return fairQueue == null
                && added - departuresSeen >= (long) budget.maxConcurrency() + budget.maxPendingTasks()
                && added - departures() >= capacity();
    }

    /** Runs the {@code hashCode} of a task's keys, and throws whatever that throws. */
    void identify(Task<?> task) {
        Object key = task.options.key().orElse(null);
        if (key != null) {
            Object group = task.options.group().orElse(null);
            task.keys = group != null ? new Key.Path(Key.of(group), Key.of(key)) : new Key.Path(Key.of(key), Key.NONE);
        } else if (!task.mayBeDropped()) {
            task.keys = Key.Path.VIEWS;
        }
    }

    /** Queues a task, or returns why not. The caller must then {@link #dispatch}. */
    @Nullable
    Reason admit(Task<?> task) {
        Limits budget = limits;
        if (budget.maxQueueWaitNanos() < task.timeout() && task.mayBeDropped()) {
            task.waitLimits = budget;
        }
        if (task.keys.group().isUsers() && fairQueue == null) {
            FAIR_QUEUE.compareAndSet(this, null, new FairQueue(this, tasks, dispatchLater));
        }
        FairQueue keys = fairQueue;
        if (keys != null && task.mayBeDropped()) {
            return keys.offer(task) ? null : Reason.QUEUE_FULL;
        }
        if (!chargeBytes(task)) {
            return Reason.MEMORY_LIMIT;
        }
        task.accepted = true;
        boolean added = false;
        try {
            added = (task.isInline() && addWithSlot(task))
                    || tasks.add(task, departuresSeen + budget.maxConcurrency() + budget.maxPendingTasks());
            for (long before = -1, now; !added && (now = departures()) != before; before = now) {
                added = tasks.add(task, now + capacity());
            }
        } finally {
            if (!added) {
                refundBytes(task);
            }
        }
        return added ? null : Reason.QUEUE_FULL;
    }

    /** The short way for a caller, while the domain has slots for all of its tasks. */
    private boolean addWithSlot(Task<?> call) {
        int slots = limits.maxConcurrency();
        if (!counters.takeSlot(slots)) {
            return false;
        }
        boolean added = false;
        try {
            call.setReadyBeforeAdmission(true);
            added = tasks.add(call, counters.departed() + slots);
        } finally {
            if (!added) {
                try {
                    counters.returnSlot();
                } catch (StackOverflowError e) {
                    synchronized (this) {
                        slotsOwed++;
                    }
                }
                call.setReadyBeforeAdmission(false);
            }
        }
        return added;
    }

    /** Lets in a call whose thread already holds a slot here. */
    void admitNested(Task<?> call) {
        call.nested = true;
        call.setReadyBeforeAdmission(true);
        nestedCalls.add(call, Long.MAX_VALUE);
    }

    void countRefusal(Outcome outcome) {
        counters.refused(outcome);
    }

    private long departures() {
        long departures = counters.departed();
        if (departures != departuresSeen) {
            departuresSeen = departures;
        }
        return departures;
    }

    /** After the domain has shrunk, its tasks keep their slots. */
    long capacity() {
        Limits budget = limits;
        return (long) Math.max(budget.maxConcurrency(), counters.slots()) + budget.maxPendingTasks();
    }

    boolean chargeBytes(Task<?> task) {
        long bytes = task.retainedBytes();
        while (bytes > 0 && task.holdsBytes == 0) {
            long retained = retainedBytes.get();
            if (bytes > limits.maxRetainedBytes() - retained) {
                return false;
            }
            if (retainedBytes.compareAndSet(retained, retained + bytes)) {
                task.holdsBytes = 1;
                break;
            }
        }
        if (bytes > 0 && task.released) {
            refundBytes(task); // it was cancelled as the fair queue accepted it
        }
        return true;
    }

    private void refundBytes(Task<?> task) {
        if (task.holdsBytes == 1 && HOLDS_BYTES.compareAndSet(task, 1, 0)) {
            try {
                retainedBytes.addAndGet(-task.retainedBytes());
            } catch (StackOverflowError e) {
                task.holdsBytes = 1; // for the sweep to refund
                throw e;
            }
        }
    }

    // Slots.

    /**
     * Grants the free slots. Not for the timer, since it may run a key's code.
     *
     * @param submitted the task that the caller is submitting, whose rejection it will deliver itself
     * @return whether that may have made a task ready for a worker
     */
    boolean dispatch(@Nullable Task<?> submitted) {
        boolean forWorker = false;
        while (true) {
            boolean full = counters.slots() >= limits.maxConcurrency();
            Task<?> oldest = full ? null : waiting.first();
            FairQueue keys = fairQueue; // read afterwards, or a keyed task could get past it
            if (keys != null) {
                keys.update(submitted);
                return true;
            }
            if (oldest != null) {
                forWorker |= grant(oldest) && !oldest.isInline();
            } else if (full != foundFull) {
                foundFull = full; // and look again, for a slot whose thread has read the old value
            } else {
                return forWorker;
            }
        }
    }

    /** The same, after a slot was freed. While slots are to spare, it stays off the cache lines that submitters write. */
    boolean refill() {
        return (foundFull || fairQueue != null) && dispatch(null);
    }

    /** Returns false if no slot is free, or the task has stopped waiting. */
    boolean grant(Task<?> task) {
        return grant(task, limits.maxConcurrency());
    }

    /** Makes an inline call ready although no slot is free, since the running tasks need what its caller holds. */
    boolean grantOutOfTurn(Task<?> call) {
        boolean granted = grant(call, Integer.MAX_VALUE);
        if (!granted) {
            dispatchLater.run(); // for a moment, its slot may have kept another task from one
        }
        return granted;
    }

    /** Lets such a call run beside the slots, or a stream of them would keep the queue from ever moving. For its thread. */
    void moveBeyondLimit(Task<?> call) {
        counters.returnSlot();
        call.slotReturned = true;
        call.beyondLimit = true;
        callsBeyondLimit.incrementAndGet();
        if (hasWork()) {
            dispatchLater.run();
        }
    }

    private boolean grant(Task<?> task, int limit) {
        if (!counters.takeSlot(limit)) {
            return false;
        }
        boolean granted = false;
        try {
            granted = task.grantSlot();
        } finally {
            if (!granted) {
                try {
                    counters.returnSlot();
                } catch (StackOverflowError e) {
                    synchronized (this) {
                        slotsOwed++;
                    }
                }
            }
        }
        return granted;
    }

    /** Gives the current thread the oldest task that is ready for a worker. It may have been aborted since. */
    @Nullable
    Task<?> claimReady() {
        while (true) {
            FairQueue keys = fairQueue;
            Task<?> task = keys == null ? null : keys.pollReady();
            task = task != null ? task : unclaimed.first();
            if (task == null || task.isWaiting()) {
                return null;
            }
            if (task.claim()) {
                return task;
            }
        }
    }

    /** Returns about how many tasks are ready for a worker, up to the limit. Zero is exact. */
    int countReady(long limit) {
        FairQueue keys = fairQueue;
        return Math.max(unclaimed.countReady(limit), keys == null ? 0 : keys.countReady(limit));
    }

    /** Returns whether a dispatch or a worker may find something to do. */
    boolean hasWork() {
        FairQueue keys = fairQueue;
        return countReady(1) > 0
                || (keys != null
                        ? keys.isBehind()
                        : counters.slots() < limits.maxConcurrency() && waiting.first() != null);
    }

    /** Returns whether a ready task should give its slot to one that has more time. */
    boolean isTooLate(Task<?> task, long now) {
        Shedding.Verdict verdict =
                isOfInterestToShedding(task, now) ? shedding.judge(task.sample(now), now) : Shedding.Verdict.IN_TIME;
        task.ofQuietKey = verdict == Shedding.Verdict.QUIET_KEY;
        return verdict == Shedding.Verdict.TOO_LATE;
    }

    private boolean isOfInterestToShedding(Task<?> task, long now) {
        return limits.shedLateTasks() && !task.nested && shedding.isWatching(task.submittedAt(), task.timeout(), now);
    }

    // Departure.

    /** Counts the outcome of a task that was aborted on its thread, and keeps its slot for now. Once for each task. */
    void countAbort(Task<?> task, Outcome outcome) {
        if (ABORT_COUNTED.compareAndSet(task, 0, 1)) {
            if (task.nested) {
                counters.refused(outcome);
            } else {
                counters.stopping(outcome);
            }
        }
    }

    /**
     * Frees all that a task holds. The caller must then {@link #refill}.
     *
     * @return whether its slot has gone to a task that needs a worker
     */
    boolean release(Task<?> task, Outcome outcome, long now) {
        refundBytes(task);
        if (!task.departureCounted) {
            if (task.nested) {
                countAbort(task, outcome);
            } else if (task.isAbortedOnThread()) {
                countAbort(task, outcome);
                counters.stopped();
            } else {
                counters.ended(outcome);
            }
            task.departureCounted = true;
            if (task.beyondLimit) {
                callsBeyondLimit.decrementAndGet();
            }
        }
        Task<?> heir = task.hadSlot() && !task.slotReturned && !task.nested ? passSlotOn(task) : null;
        task.released = true;
        refundBytes(task); // again, in case the fair queue has just charged it
        FairQueue keys = fairQueue;
        if (keys != null && !task.nested) {
            keys.remove(task);
        }
        if (task.accepted && isOfInterestToShedding(task, now)) {
            shedding.recordEnd(task.sample(now), now);
        }
        return heir != null && !heir.isInline();
    }

    /** A full domain hands the slot straight on, so that its count of slots stays as it is. */
    private @Nullable Task<?> passSlotOn(Task<?> task) {
        Task<?> heir = counters.slots() == limits.maxConcurrency() ? waiting.first() : null;
        if (heir == null || fairQueue != null || !heir.grantSlot()) {
            heir = null;
            counters.returnSlot();
        }
        task.slotReturned = true;
        return heir;
    }

    // For the timer and the shutdown.

    void forEach(Consumer<Task<?>> visitor) {
        tasks.forEach(visitor);
        nestedCalls.forEach(visitor);
    }

    /** Lets go of the parts of the queue and the slots that nobody needs. For the timer. */
    void trim() {
        while (slotsOwed > 0) {
            counters.returnSlot();
            synchronized (this) {
                slotsOwed--;
            }
        }
        tasks.trim();
        nestedCalls.trim();
        waiting.first();
        unclaimed.first();
    }

    /** Returns whether every task has been released, and its outcome delivered. */
    boolean isEmpty() {
        return live() == 0 && tasks.isEmpty() && nestedCalls.isEmpty();
    }

    // What anyone can read.

    Limits limits() {
        return limits;
    }

    /** Replaces the limits. Tasks beyond them stay. */
    void setLimits(Limits limits) {
        this.limits = limits;
    }

    long admitted() {
        return tasks.added();
    }

    long departed() {
        return counters.departed();
    }

    /** Returns how many tasks are live, or a few more if some come and go meanwhile. */
    long live() {
        long departed = counters.departed();
        return tasks.added() - departed;
    }

    long freeBytes() {
        return limits.maxRetainedBytes() - retainedBytes.get();
    }

    DomainStats stats() {
        return counters.snapshot(departed -> {
            FairQueue keys = fairQueue;
            Limits budget = limits;
            long live = tasks.added() - departed;
            // Without keys, a free slot is as good as granted. With them, tasks that are yet to be judged do not count.
            long slots = Math.max(counters.slots(), keys == null ? budget.maxConcurrency() : 0);
            long active = Math.min(live, slots + callsBeyondLimit.get());
            long places = keys == null ? live : Math.max(budget.maxPendingTasks(), keys.pending());
            return new Counters.Held((int) active, (int) Math.min(live - active, places), retainedBytes.get());
        });
    }

    /** Returns so many of the keys, or groups, that have the most tasks. It looks at every task. */
    List<Holding> busiestKeys(int count) {
        Map<Key, Holding> byKey = new HashMap<>();
        tasks.forEach(task -> {
            Share share = task.share;
            Key key = share == null || task.released ? Key.NONE : requireNonNull(share.parent).key;
            if (key.isUsers()) {
                int active = task.hadSlot() ? 1 : 0;
                byKey.merge(key, new Holding(key.value(), active, 1 - active, task.retainedBytes()), Holding::plus);
            }
        });
        return Holding.largest(byKey.values(), false, count);
    }

    /** Returns the figures behind the rejection of a task that retains so many bytes. */
    Occupancy occupancy(Reason reason, long bytes, List<Holding> keys) {
        Limits budget = limits;
        FairQueue fair = fairQueue;
        long active = Math.max(counters.slots(), fair == null ? budget.maxConcurrency() : 0);
        long pending = fair == null ? live() - active : fair.pending();
        return new Occupancy(reason, budget, active, pending, counters.stillStopping(), bytes, freeBytes(), keys);
    }

    @Override
    public long submitted() {
        return tasks.added() + counters.refusals();
    }

    @Override
    public boolean isAnyPending() {
        FairQueue keys = fairQueue;
        return keys == null ? live() > limits.maxConcurrency() : keys.pending() > 0;
    }

    @Override
    public boolean hasKeys() {
        return fairQueue != null;
    }

    @Override
    public int slotsInUse() {
        return (int) Math.max(1, Math.min(hasKeys() ? counters.slots() : live(), limits.maxConcurrency()));
    }

    @Override
    public int maxConcurrency() {
        return limits.maxConcurrency();
    }

    @Override
    public int maxPendingTasks() {
        return limits.maxPendingTasks();
    }

    @Override
    public long maxQueueWaitNanos() {
        return limits.maxQueueWaitNanos();
    }
}
