package io.shenyu.executor.internal.engine;

import java.util.List;

/** Whoever takes the outcome of a task that no caller waits for. */
interface Receiver {
    /** Takes the outcome. It may be given more than once, also by several threads. */
    void receive(Ending ending);

    /** Returns whether it has the outcome, even if its callbacks are still running. */
    boolean isDone();

    /** Returns whether receiving would run foreign code, which may block. */
    boolean hasCallbacks();

    /** Has a quick action run as soon as it is done, ahead of the callbacks that it has now. */
    default void beforeCallbacks(Runnable action) {}

    /** Hears that only the receiving is left, and that a delivery thread will come for it. Must not block. */
    default void onPosted() {}

    /** Returns the tasks whose code is waiting for this outcome. */
    default List<Task<?>> waitingParents() {
        return List.of();
    }
}
