package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Task.Phase;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.BriefLock;
import io.shenyu.executor.internal.Lane;
import io.shenyu.executor.internal.Spin;
import io.shenyu.executor.internal.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Connects a {@link Ledger} to threads and time.
 *
 * <p>Every operation has one shape: take the lock, tell the ledger, and {@link #unlockAndAct()}. Nothing under the lock
 * blocks or calls foreign code, which is why {@code submit} suits an event loop and the timer is never held up.
 *
 * <p>Slots are counts, not threads. A worker is called for ready tasks and takes whichever is oldest when it arrives.
 * So a task that expires before then just passes its slot and its worker on. Only with {@link SourcedThreads} is each
 * task assigned a worker of its own.
 */
final class BoundedDomain implements Domain {
    /** Bounds how long the timer holds the lock when many deadlines pass at once. */
    private static final int EXPIRY_BATCH = 256;

    final DomainSettings settings;
    final Timer timer;
    final BriefLock lock = new BriefLock();
    final Notifier notifier;
    final LateResults lateResults;
    final Lane hooks;
    final Lane interrupts;

    private final ExecutionMode mode;
    private final WorkerThreads workerThreads;
    private final Lane callsForTimer;
    private final List<ContextPropagator> propagators;
    private final Runnable onAlarm = this::expire;

    /** Whether the last task took less time than parking a thread does. Only a hint, so it is read without the lock. */
    boolean tasksAreQuick;

    // Guarded by the lock.
    private final Ledger ledger;
    private final WorkerCalls workerCalls;
    private long alarmTime = Timer.NEVER;
    private Timer.Alarm alarm;

    BoundedDomain(DomainSettings settings, ExecutionMode mode, WorkerThreads workerThreads, Services services) {
        this.settings = settings;
        this.mode = mode;
        this.workerThreads = workerThreads;
        this.workerCalls = workerThreads.newCalls(mode);
        this.callsForTimer = services.newLane();
        this.timer = services.timer();
        this.propagators = services.propagators();
        this.ledger = new Ledger(settings, services.listeners());
        this.notifier = new Notifier(lock, services);
        this.hooks = services.newLane();
        this.interrupts = services.newLane();
        this.lateResults = new LateResults(settings.name(), lock, hooks, notifier.terminations);
        this.alarm = timer.at(alarmTime, onAlarm);
    }

    // What callers do.

    @Override
    public <T extends @Nullable Object> Task<T> submit(Callable<T> code) {
        return submit(code, TaskOptions.defaults());
    }

    @Override
    public <T extends @Nullable Object> Task<T> submit(Callable<T> code, TaskOptions<? super T> options) {
        requireNonNull(code, "task must not be null");
        requireNonNull(options, "options must not be null");
        long now = timer.now();
        var task = new Task<T>(this, options, now);
        Throwable wrapFailure = null;
        try {
            task.code = workerThreads.onSubmit(
                    propagators.isEmpty() ? code : new PropagatedCall<>(task, code, propagators));
        } catch (Throwable e) {
            wrapFailure = e;
        }
        if (!admit(task, wrapFailure, now)) {
            notifier.notifyOnCaller(task);
        } else if (task.outcome == Outcome.REJECTED) {
            task.publish(); // its thread failed to start, and a rejection is complete when submit returns
        }
        return task;
    }

    private boolean admit(Task<?> task, @Nullable Throwable wrapFailure, long now) {
        boolean backlogged = notifier.isBacklogged() || hooks.isFull() || interrupts.isFull();
        boolean admitted = false;
        lock.lockAtLeisure();
        try {
            if (wrapFailure != null) {
                ledger.failAtOnce(task, wrapFailure, now);
            } else {
                admitted = ledger.admit(task, backlogged, now);
            }
            if (admitted && task.deadline < alarmTime) {
                setAlarm(task.deadline);
            }
            return admitted;
        } finally {
            if (admitted) {
                unlockAndAct(now);
            } else {
                // No method call: a callback that retries each rejection recurses until the stack overflows here.
                lock.held = false;
            }
        }
    }

    /** Cancels a task, and returns whether that decided it. If so, the caller must have it notified. */
    boolean cancel(Task<?> task, @Nullable Object verdict) {
        boolean cancelled;
        long now = timer.now();
        lock.lock();
        try {
            cancelled = ledger.cancel(task, verdict, now);
        } finally {
            unlockAndAct();
        }
        if (cancelled) {
            Cancellation.beginIfStopping(task);
        }
        return cancelled;
    }

    void cancelAndNotifyLater(Task<?> task) {
        update(() -> ledger.cancelAndSweep(task, false, timer.now()));
    }

    @Override
    public void resize(int maxConcurrency, int maxPendingTasks) {
        DomainSettings.checkAtLeast(name(), "maxConcurrency", 1, maxConcurrency);
        DomainSettings.checkAtLeast(name(), "maxPendingTasks", 0, maxPendingTasks);
        update(() -> ledger.resize(maxConcurrency, maxPendingTasks, timer.now()));
    }

    @Override
    public ExecutorService newExecutorService() {
        return new DomainExecutorService(this);
    }

    // What those who call a worker do.

    /** Sets the oldest ready task aside, if one is left, for the worker that is being called. */
    @Nullable
    Task<?> assign() {
        lock.lock();
        try {
            workerCalls.settle();
            return ledger.assign();
        } finally {
            lock.unlock();
        }
    }

    /** Rejects the task of a worker that cannot start, or else the newest ready one. Returns how many workers to call. */
    int rejectForLackOfThread(@Nullable Task<?> assigned, Throwable cause) {
        int workers;
        lock.lock();
        try {
            if (assigned == null) {
                workerCalls.settle();
            }
            ledger.rejectForLackOfThread(assigned == null ? ledger.newestReady() : assigned, cause, timer.now());
        } finally {
            workers = unlockAndNotify(WorkerCalls.TIME_UNKNOWN);
        }
        return workers;
    }

    // What workers do.

    /** Takes the oldest ready task for the current thread, which is either a worker just called or one that is free. */
    @Nullable
    Task<?> take(boolean justCalled) {
        long now = WorkerCalls.TIME_UNKNOWN;
        lock.lockAtLeisure();
        try {
            if (justCalled) {
                workerCalls.settle();
            }
            if (ledger.ready() == 0) {
                return null;
            }
            now = timer.now();
            return startIfUnwrapped(ledger.take(Thread.currentThread(), now), now);
        } finally {
            unlockAndAct(now);
        }
    }

    /** Takes the task that the current thread was started for, unless it has been cut short meanwhile. */
    @Nullable
    Task<?> takeAssigned(Task<?> task) {
        lock.lockAtLeisure();
        try {
            long now = timer.now();
            return startIfUnwrapped(ledger.takeAssigned(task, Thread.currentThread(), now), now);
        } finally {
            unlockAndAct();
        }
    }

    private @Nullable Task<?> startIfUnwrapped(@Nullable Task<?> taken, long now) {
        if (taken != null && propagators.isEmpty()) {
            ledger.start(taken, now);
        }
        return taken;
    }

    /** See {@link WorkerCalls#volunteer}. */
    boolean volunteer() {
        long now = timer.now();
        lock.lock();
        try {
            return workerCalls.volunteer(now);
        } finally {
            lock.unlock();
        }
    }

    boolean hasReadyTask() {
        lock.lock();
        try {
            return ledger.ready() > 0;
        } finally {
            lock.unlock();
        }
    }

    /** Lets a task whose propagators have done their set-up enter its code, unless it has been cut short meanwhile. */
    boolean start(Task<?> task) {
        lock.lock();
        try {
            return ledger.start(task, timer.now());
        } finally {
            unlockAndAct();
        }
    }

    /** Reports that a task's code has returned, and returns whether that decided the task. */
    boolean finish(Task<?> task, @Nullable Object verdict) {
        long now = timer.now();
        lock.lockAtLeisure();
        try {
            boolean decided = ledger.finish(task, verdict, now);
            if (decided) {
                notifier.expect(1);
            }
            if (tasksAreQuick != (now - task.takenAt < Spin.BUDGET_NANOS)) {
                tasksAreQuick = !tasksAreQuick;
            }
            return decided;
        } finally {
            unlockAndAct(now);
        }
    }

    /** Frees the slot of a cancelled task whose code, hooks and disposer have ended. */
    void release(Task<?> task, long cancelledAt) {
        long now = timer.now();
        lock.lock();
        try {
            ledger.release(task, cancelledAt, now);
            notifier.expect(1);
        } finally {
            unlockAndAct();
        }
        notifier.notifyStopped(task, now);
    }

    // What the timer and shutdown do.

    private void expire() {
        lock.lock();
        try {
            setAlarm(ledger.expire(EXPIRY_BATCH, timer.now()));
        } finally {
            // An assigned worker cannot be passed on, and the factory of a new one is foreign code.
            int workers = unlockAndNotify(WorkerCalls.TIME_UNKNOWN);
            if (workers > 0) {
                callsForTimer.post(() -> call(workers));
            }
        }
    }

    /** The alarm is not moved when its task ends; it rings in vain at most once per timeout. */
    private void setAlarm(long time) {
        Timer.Alarm earlier = alarm;
        alarm = timer.at(time, onAlarm);
        alarmTime = time;
        earlier.cancel();
    }

    /** Stops admission and cancels the queued tasks, except those of an {@code ExecutorService} view. */
    void close() {
        close(task -> task.phase == Phase.QUEUED && !ViewTask.isOne(task));
    }

    void cancelAll() {
        close(task -> true);
    }

    private void close(Predicate<Task<?>> doomed) {
        update(() -> ledger.close(doomed, timer.now()));
    }

    // What follows every change.

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
        } finally {
            unlockAndAct();
        }
    }

    private void unlockAndAct() {
        unlockAndAct(WorkerCalls.TIME_UNKNOWN);
    }

    /** Releases the lock, then calls the workers and sends the notifications that the last change asks for. */
    private void unlockAndAct(long now) {
        call(unlockAndNotify(now));
    }

    private void call(int workers) {
        for (int left = workers; left > 0; left--) {
            left += workerThreads.call(this);
        }
    }

    /** Returns how many workers the caller must call. */
    private int unlockAndNotify(long now) {
        int workers = workerCalls.claim(ledger.ready(), now);
        List<Task<?>> swept = ledger.takeSwept();
        if (swept == null) {
            lock.unlock();
            return workers;
        }
        notifier.expect(swept.size());
        lock.unlock();
        swept.forEach(Cancellation::beginIfStopping);
        notifier.notifyLater(swept);
        return workers;
    }

    // What can be read.

    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public ExecutionMode mode() {
        return mode;
    }

    @Override
    public DomainStats stats() {
        return read(ledger::stats);
    }

    @Override
    public int maxConcurrency() {
        return read(ledger::maxConcurrency);
    }

    @Override
    public int maxPendingTasks() {
        return read(ledger::maxPendingTasks);
    }

    @Override
    public long maxRetainedBytes() {
        return settings.maxRetainedBytes();
    }

    @Override
    public Duration taskTimeout() {
        return settings.taskTimeout();
    }

    @Override
    public List<RunningTask> runningTasks() {
        return List.copyOf(read(() -> {
            long now = timer.now();
            List<RunningTask> running = new ArrayList<>();
            for (Task<?> task : ledger.taken()) {
                if (task.thread != null) {
                    running.add(new SeenRunning(task, task.thread, now));
                }
            }
            return running;
        }));
    }

    <V> V read(Supplier<V> reading) {
        lock.lock();
        try {
            return reading.get();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public String toString() {
        return "Domain[" + name() + ", " + mode + ", " + stats() + "]";
    }
}
