package io.shenyu.executor.spring.actuator;

import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.spring.actuator.Tally.Figure;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Says in one line how a domain is doing. The seconds are those of {@link RecentLoad#lastMinute}. */
record Summary(Domain domain, DomainStats now, List<Tally> seconds, Tally minute) {
    /** As in the alert rules. */
    private static final double TOLERATED_LOSS = 0.01;

    /** One cancel or inherited deadline says little about the backend. So many do. */
    private static final int TELLING_LOSSES = 5;

    static Summary of(Domain domain, List<Tally> seconds) {
        var minute = new Tally();
        seconds.forEach(minute::addAll);
        return new Summary(domain, domain.stats(), seconds, minute);
    }

    String line() {
        String limit = domain.maxConcurrency() == Integer.MAX_VALUE ? "" : " of " + domain.maxConcurrency();
        Health health = health();
        return health.words
                + "; slots: " + now.active() + limit + " in use, " + now.pending() + " queued, "
                // Calls that are cut off do not tell how long they would take, and more of them would not help.
                + (health == Health.STALLED || health == Health.PARTLY_STALLED ? "need unknown" : need())
                + "; per second: " + rate(Figure.SUCCEEDED) + " succeeded, " + rate(Figure.FAILED) + " failed, "
                + rate(Figure.REJECTED) + " rejected, " + rate(Figure.TIMED_OUT) + " timed out, "
                + rate(Figure.CANCELLED) + " cancelled"
                + "; wait: " + times(Figure.WAIT_TIME, Figure.LONGEST_WAIT, minute.admitted())
                + "; call: " + times(Figure.CALL_TIME, Figure.LONGEST_CALL, minute.calls());
    }

    private Health health() {
        if (isStalled()) {
            return Health.STALLED;
        }
        if (isOverloaded()) {
            return Health.OVERLOADED;
        }
        return isPartlyStalled() ? Health.PARTLY_STALLED : Health.HEALTHY;
    }

    /** The engine's verdict lasts until the next call ends, so in an idle domain it may be stale. */
    private boolean isStalled() {
        long unanswered = seconds.stream()
                .takeWhile(second -> second.returned() == 0)
                .mapToLong(second -> second.get(Figure.CUT_OFF))
                .sum();
        boolean isCurrent = minute.get(Figure.CUT_OFF) > 0 || now.runningAfterCancellation() > 0;
        return (Engine.isStalled(domain) && isCurrent)
                || unanswered >= TELLING_LOSSES
                || now.runningAfterCancellation() >= domain.maxConcurrency();
    }

    /** Behind one locked row or one slow route, other calls are answered, and each of them ends a stall. */
    private boolean isPartlyStalled() {
        long timedOut = minute.get(Figure.CUT_OFF_BY_DEADLINE); // cancels may be routine, as in a race
        return timedOut >= TELLING_LOSSES && exceedsTolerance(timedOut);
    }

    /** It turns tasks away, or its queue is longer than what it finished in this second and the one before. */
    private boolean isOverloaded() {
        return turnsTasksAway(Figure.REJECTED)
                || now.pending()
                        > seconds.stream().limit(2).mapToLong(Tally::calls).sum();
    }

    private boolean turnsTasksAway(Figure rejections) {
        return exceedsTolerance(minute.get(rejections) + minute.get(Figure.LOST_IN_QUEUE));
    }

    private boolean exceedsTolerance(long lost) {
        return (double) lost > TOLERATED_LOSS * (double) minute.decided();
    }

    private String need() {
        long slots = slotsNeeded();
        boolean inBursts = slots <= domain.maxConcurrency() && turnsTasksAway(Figure.REJECTED_FOR_SLOTS);
        return slots + (inBursts ? " needed on average and more for bursts" : " needed");
    }

    /**
     * Applies Little's law to each run of seconds and takes the busiest, since a mean over the minute would hide trouble
     * that has just begun. Calls that ended in a run began up to one call time before it.
     */
    private long slotsNeeded() {
        double most = now.active() + (minute.calls() == 0 ? now.pending() : 0);
        for (int first = 0; first < seconds.size(); first++) {
            var run = new Tally();
            for (int last = first; last < seconds.size(); last++) {
                run.addAll(seconds.get(last));
                double callSeconds = (double) run.get(Figure.CALL_TIME) / 1e6 / (double) Math.max(1, run.calls());
                most = Math.max(most, (double) run.decided() * callSeconds / (last - first + 1 + callSeconds));
            }
        }
        return (long) Math.ceil(most);
    }

    private String rate(Figure count) {
        return threeDigits((double) minute.get(count) / seconds.size());
    }

    private String times(Figure sum, Figure longest, long count) {
        return count == 0
                ? "none ended"
                : "mean " + threeDigits((double) minute.get(sum) / 1e3 / (double) count) + " ms, max "
                        + threeDigits((double) minute.get(longest) / 1e3) + " ms";
    }

    private static String threeDigits(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    private enum Health {
        STALLED("stalled"),
        OVERLOADED("overloaded"),
        PARTLY_STALLED("partly stalled"),
        HEALTHY("healthy");

        private final String words;

        Health(String words) {
            this.words = words;
        }
    }
}
