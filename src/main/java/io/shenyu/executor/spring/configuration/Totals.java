package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.DomainStats;

/** The sum of several snapshots. Each of them adds up, so the sum does too. */
record Totals(
        int active,
        int pending,
        int runningAfterCancellation,
        long retainedBytes,
        long submitted,
        long succeeded,
        long failed,
        long rejected,
        long timedOut,
        long cancelled)
        implements DomainStats {

    static final Totals ZERO = new Totals(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    static Totals of(DomainStats one, DomainStats other) {
        return new Totals(
                one.active() + other.active(),
                one.pending() + other.pending(),
                one.runningAfterCancellation() + other.runningAfterCancellation(),
                one.retainedBytes() + other.retainedBytes(),
                one.submitted() + other.submitted(),
                one.succeeded() + other.succeeded(),
                one.failed() + other.failed(),
                one.rejected() + other.rejected(),
                one.timedOut() + other.timedOut(),
                one.cancelled() + other.cancelled());
    }
}
