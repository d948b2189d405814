package io.shenyu.executor.internal.engine;

import io.shenyu.executor.Registration;
import io.shenyu.executor.internal.GuardedBy;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.Timer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** Stops a task that was aborted on its thread: first its hooks, then an interrupt. */
final class Cancellation {
    /** How long hooks may hold back the interrupt. Time enough for a JDBC driver to open a connection and cancel. */
    private static final long HOOK_PATIENCE_NANOS = 250_000_000;

    /** How long an inline call may go on before it is logged, and how often an overdue stage is looked at. */
    private static final long STUCK_NANOS = 1_000_000_000;

    private static final AtomicIntegerFieldUpdater<Cancellation> BEGUN =
            AtomicIntegerFieldUpdater.newUpdater(Cancellation.class, "begun");

    final Interruption interruption;
    private final Task<?> task;

    /** The open hooks are linked by hand, because a collection whose {@code add} overflows the stack is left broken. */
    @GuardedBy("this")
    private @Nullable Hook newest;

    /** Lets the timer and event loops know without the monitor. */
    private volatile boolean everHooked;

    private volatile int begun;
    private volatile boolean explained;
    private volatile @Nullable Hook awaited;

    // When the timer takes each later step.
    private volatile long overtakeAt = Timer.NEVER;
    private volatile long retryAt = Timer.NEVER;
    private volatile long warnAt = Timer.NEVER;
    private volatile long giveUpAt = Timer.NEVER;

    Cancellation(Task<?> task) {
        this.task = task;
        this.interruption = new Interruption(task, this);
    }

    Registration addHook(AutoCloseable action) {
        var hook = new Hook(action);
        synchronized (this) {
            if (newest != null) {
                newest.later = hook;
            }
            hook.earlier = newest;
            newest = hook;
        }
        everHooked = true;
        if (task.isStopDue(
                0)) { // read afterwards, so that the cancellation sees the hook or this sees the cancellation
            hook.close();
        }
        return hook;
    }

    /** Returns when {@link #advance} next has something to do. */
    long dueAt() {
        return begun == 0 ? task.stopTime() : Math.min(Math.min(overtakeAt, retryAt), Math.min(warnAt, giveUpAt));
    }

    /** Takes the steps that are due, for whoever has just aborted the task or for the timer. It never blocks. */
    void advance(long now) {
        Callbacks callbacks = task.domain.callbacks;
        if (begun == 0 && task.isStopDue(now) && BEGUN.compareAndSet(this, 0, 1)) {
            begin(now);
        }
        if (overtakeAt <= now) {
            overtakeAt = Timer.NEVER;
            task.post(callbacks.interrupts, this::overtakeHooks);
        }
        if (retryAt <= now) {
            retryAt = Timer.NEVER;
            task.post(callbacks.interrupts, interruption::send);
        }
        if (warnAt <= now) {
            warnAt = Timer.NEVER;
            task.post(callbacks.background, () -> Explanations.logStuck(task));
        }
        AsyncCall<?> call = task.asyncCall();
        if (call != null && giveUpAt <= now) {
            giveUpAt = call.tryGiveUp() ? Timer.NEVER : now + STUCK_NANOS;
        }
        task.domain.deadlines.watch(task);
    }

    private void begin(long now) {
        Task<?> child = task.inlineChild();
        if (child != null) {
            child.cancelWithParent();
        }
        if (task.isInline()) {
            warnAt = now + STUCK_NANOS;
        }
        AsyncCall<?> call = task.asyncCall();
        if (call != null) {
            giveUpAt = now + call.patience();
        }
        if (everHooked) {
            overtakeAt = now + HOOK_PATIENCE_NANOS;
            task.post(task.domain.callbacks.hooks, this::runHooks);
        } else {
            task.post(task.domain.callbacks.interrupts, this::interrupt);
        }
    }

    /** Begins again, since an error may have lost a step. No hook runs twice. */
    void restart(long now) {
        begun = 0;
        advance(now);
    }

    void retryInterruptAt(long time) {
        retryAt = time;
        task.domain.deadlines.watch(task);
    }

    /** Waits, on the task's thread, for the hooks that are due. Those of a commit that ended in time never are. */
    void awaitHooks() {
        for (Hook hook : everHooked ? openHooks() : List.<Hook>of()) {
            if (begun == 1) {
                awaited = hook;
                hook.awaitEnd();
            } else {
                hook.close();
            }
        }
        awaited = null;
    }

    /** Returns the thread that runs the hook which the task's thread waits for, if there is one. */
    @Nullable
    Thread awaitedThread() {
        Hook hook = awaited;
        return hook == null ? null : hook.claimant;
    }

    boolean hasEverHadHooks() {
        return everHooked;
    }

    private void runHooks() {
        explain();
        openHooks().forEach(Hook::run);
        task.post(task.domain.callbacks.interrupts, this::interrupt);
    }

    private void overtakeHooks() {
        for (Hook hook : openHooks()) {
            if (hook.claimant == null) {
                task.post(task.domain.callbacks.hooks, hook);
            }
        }
        interrupt();
    }

    private void interrupt() {
        explain();
        interruption.send();
    }

    /** Before a hook or the interrupt releases the thread. */
    private void explain() {
        if (!explained) {
            explained = true;
            Explanations.logTimeout(task);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized void unlink(Hook hook) {
        if (hook.later != null) {
            hook.later.earlier = hook.earlier;
        } else if (newest == hook) {
            newest = hook.earlier;
        }
        if (hook.earlier != null) {
            hook.earlier.later = hook.later;
        }
        hook.earlier = null;
        hook.later = null;
    }

    private synchronized List<Hook> openHooks() {
        List<Hook> hooks = new ArrayList<>();
        for (Hook hook = newest; hook != null; hook = hook.earlier) {
            hooks.add(hook);
        }
        Collections.reverse(hooks);
        return hooks;
    }

    /** One hook. Running it and removing it race for a single claim, so it runs at most once and never after removal. */
    private final class Hook implements Runnable, Registration {
        private static final AtomicReferenceFieldUpdater<Hook, @Nullable Thread> CLAIMANT =
                AtomicReferenceFieldUpdater.newUpdater(Hook.class, Thread.class, "claimant");

        final CompletableFuture<Boolean> signal = new CompletableFuture<>();

        /** A field as well, so that a thread with no stack left can still set it. */
        volatile boolean ended;

        volatile @Nullable Thread claimant;
        private final AutoCloseable action;

        // Guarded by the cancellation's monitor.
        @Nullable
        Hook earlier;

        @Nullable
        Hook later;

        Hook(AutoCloseable action) {
            this.action = action;
        }

        @Override
        public void run() {
            if (CLAIMANT.compareAndSet(this, null, Thread.currentThread())) {
                try {
                    action.close();
                } catch (Throwable e) {
                    Log.warn("A cancellation hook in domain '" + task.domain.name() + "' failed", e);
                } finally {
                    ended = true;
                    signal.complete(true);
                }
            }
        }

        void awaitEnd() {
            if (!ended) {
                signal.join();
            }
        }

        @Override
        public void close() {
            // The scope was open at the cancellation, so the hook runs even if no thread has got to it yet.
            if (task.isStopDue(0)) {
                Interruption.shield(this);
            } else if (CLAIMANT.compareAndSet(this, null, Thread.currentThread())) {
                ended = true;
                signal.complete(true);
            }
            // Through any interrupt: the caller is about to hand the hook's resource to someone else.
            if (!Thread.currentThread().equals(claimant)) { // a hook may close its own registration
                awaitEnd();
            }
            if (ended) {
                unlink(this);
            }
        }
    }
}
