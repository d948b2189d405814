package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Durations;

/**
 * What a task's commits have earned it. A write alone earns nothing.
 *
 * @param explicit whether it has called {@code tryCommit()}, which earns one more timeout
 * @param open how many commits are under way
 * @param graceEnd when the time ends that it was given after a commit, or zero if it was given none
 */
record Commits(boolean explicit, int open, long graceEnd) {
    static final Commits WRITTEN = new Commits(false, 0, 0);

    private static final long GRACE_NANOS = 1_000_000_000;

    Commits withExplicit() {
        return new Commits(true, open, graceEnd);
    }

    Commits withOneMoreOpen() {
        return new Commits(explicit, open + 1, graceEnd);
    }

    /** A task that is out of time, or nearly, gets a moment to report its commit. */
    Commits withOneClosed(long submittedAt, long timeout, boolean cancelled, long now) {
        var closed = new Commits(explicit, open - 1, graceEnd);
        long end = now + Math.min(GRACE_NANOS, timeout);
        boolean needsGrace = cancelled || closed.deadline(submittedAt, timeout) < end;
        return needsGrace && graceEnd == 0 ? new Commits(explicit, open - 1, end) : closed;
    }

    long deadline(long submittedAt, long timeout) {
        long allowed = Math.max(graceEnd - submittedAt, explicit ? plus(timeout, timeout) : timeout);
        return submittedAt + (open > 0 ? plus(allowed, timeout) : allowed);
    }

    /**
     * Returns when the hooks and the interrupt of a cancelled task are due.
     *
     * @param timeout the task's, or its domain's if it has no deadline
     */
    long stopTime(long cancelledAt, long deadline, long timeout) {
        long oneMoreTimeout = cancelledAt + timeout;
        if (explicit) {
            return Math.max(graceEnd, deadline >= Durations.FOREVER ? oneMoreTimeout : deadline);
        }
        return Math.max(graceEnd, open > 0 ? oneMoreTimeout : cancelledAt);
    }

    private static long plus(long time, long more) {
        return Math.min(time + more, Durations.FOREVER);
    }
}
