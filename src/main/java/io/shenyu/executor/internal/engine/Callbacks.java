package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Threads;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The threads on which a domain runs foreign code other than tasks. All of it may block, so each kind has a bounded
 * executor, and no job waits for another of its own kind.
 */
final class Callbacks {
    /** Listeners and callbacks. */
    final CallbackExecutor completions;

    /** Apart from the completions, because a termination never waits for their callbacks. */
    final CallbackExecutor terminations;

    /** Hooks and disposers. */
    final CallbackExecutor hooks;

    /** Apart from the hooks, which an interrupt may have to overtake. */
    final CallbackExecutor interrupts;

    /** The log, and late replies, which wait for hooks. */
    final CallbackExecutor background;

    /** Grants slots and starts workers for the timer, since keys and the factory of a thread are foreign code. */
    final CallbackExecutor dispatches;

    private final List<CallbackExecutor> all;
    private final AtomicInteger busyWorkers = new AtomicInteger();

    Callbacks(Threads threads, Runnable resumeSoon) {
        completions = new CallbackExecutor(threads, CallbackExecutor.Growth.EAGER, resumeSoon);
        terminations = new CallbackExecutor(threads, CallbackExecutor.Growth.EAGER, resumeSoon);
        hooks = new CallbackExecutor(threads, CallbackExecutor.Growth.EAGER, resumeSoon);
        interrupts = new CallbackExecutor(threads, CallbackExecutor.Growth.RELUCTANT, resumeSoon);
        background = new CallbackExecutor(threads, CallbackExecutor.Growth.EAGER, resumeSoon);
        dispatches = new CallbackExecutor(threads, CallbackExecutor.Growth.EAGER, resumeSoon);
        all = List.of(completions, terminations, hooks, interrupts, background, dispatches);
    }

    /** Delivers a task's outcome on its worker, unless too many workers are inside callbacks. */
    boolean tryOnWorker(Task<?> task) {
        try {
            if (busyWorkers.incrementAndGet() > CallbackExecutor.THREADS) {
                return false;
            }
            task.publish();
            return true;
        } finally {
            busyWorkers.decrementAndGet();
        }
    }

    /** Returns whether blocked callbacks or hooks have let so many jobs pile up that no task should be added. */
    boolean isBacklogged() {
        return completions.isFull() || terminations.isFull() || hooks.isFull();
    }

    boolean isIdle() {
        for (CallbackExecutor executor : all) {
            if (!executor.isIdle()) {
                return false;
            }
        }
        return true;
    }

    /** Starts the threads that could not be started before. */
    void resume() {
        for (CallbackExecutor executor : all) {
            executor.resume();
        }
    }

    /** Which thread tells of an outcome, and fills the slot that it may have freed. */
    enum Delivery {
        /** The worker that finished the task. */
        ON_WORKER,
        /** The thread that decided it: a canceller, or the caller of an inline call. */
        BY_CALLER,
        /** The thread that decided it is its submitter, and does both when it has left the dispatcher. */
        BY_SUBMITTER,
        /** The thread of the reply fills the slot, and a delivery thread tells. */
        AFTER_REPLY,
        /** Other threads do both. */
        LATER
    }
}
