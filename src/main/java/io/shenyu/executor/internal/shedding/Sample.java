package io.shenyu.executor.internal.shedding;

/**
 * What shedding needs to know of a task. Times are in nanoseconds.
 *
 * @param fullTimeout the timeout before a caller used up part of it
 * @param keyTasks how many live tasks its key has
 * @param taken whether a thread has begun on it, at {@code takenAt}
 * @param endedAt when its outcome was decided
 */
public record Sample(
        long submittedAt,
        long timeout,
        long fullTimeout,
        int keyHash,
        int keyTasks,
        boolean ofQuietKey,
        boolean taken,
        long takenAt,
        long endedAt,
        boolean aborted,
        boolean succeeded) {

    long deadline() {
        return submittedAt + timeout;
    }

    boolean hasQueuedBy(long time) {
        return time - submittedAt > timeout / 32;
    }

    /** A client that was given the remaining time as its own timeout throws just before the deadline. */
    boolean ranOutOfTime(double usualTimeout) {
        return !succeeded && deadline() - endedAt < usualTimeout / 64;
    }
}
