package io.shenyu.executor.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * Where a task is. A task replaces its state by compare-and-set, so every race has one winner.
 *
 * @param phase how far it has come, or had come when it ended
 * @param commits null until it has been allowed to store something
 * @param ending null until its outcome is decided
 */
record State(
        Phase phase, @Nullable Commits commits, @Nullable Ending ending) {
    static final State WAITING = new State(Phase.WAITING, null, null);
    static final State READY = new State(Phase.READY, null, null);
    static final State CLAIMED = new State(Phase.CLAIMED, null, null);
    static final State PREPARING = new State(Phase.PREPARING, null, null);
    static final State RUNNING = new State(Phase.RUNNING, null, null);

    /** Returns whether a thread had taken the task on, and so has to give its slot back. */
    boolean isTaken() {
        return phase == Phase.PREPARING || phase == Phase.RUNNING;
    }

    boolean isAborted() {
        return ending != null && ending.aborted();
    }

    enum Phase {
        /** It has no slot. */
        WAITING,
        /** It has a slot, and waits for a worker or for its caller to wake. */
        READY,
        /** A worker has picked it, and is about to begin. */
        CLAIMED,
        /** Its propagators are setting up. */
        PREPARING,
        /** Its code has begun. */
        RUNNING
    }
}
