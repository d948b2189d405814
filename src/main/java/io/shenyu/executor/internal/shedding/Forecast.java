package io.shenyu.executor.internal.shedding;

/**
 * Works out how many tasks finish in a steady flow, if each starts with the same time left. That time is given as a step
 * of the {@link ExecutionTimes}, and rates are per nanosecond.
 *
 * @param longest the step of a task that has hardly waited
 */
record Forecast(ExecutionTimes times, double timeout, int longest, Load load, int slots, Arrivals arrivals) {
    /** An allowance that does as well may be this much longer than it needs to be, in case the backend slows down. */
    private static final double HEADROOM = 1.5;

    private static final double AS_WELL = 0.99;

    private static final double SHARE_OF_A_KIND = 0.2;

    /** The rate of arrivals is uncertain by this many standard deviations. FIFO gets the benefit of the doubt. */
    private static final int Z_SCORE = 2;

    /** Returns the rate at which tasks finish once a FIFO queue has settled. */
    double underFifo() {
        return Math.max(finishingUnderFifo(arrivals.rate(-Z_SCORE)), finishingUnderFifo(arrivals.rate(Z_SCORE)));
    }

    /** Returns the rate at which tasks finish that start with so much time left. */
    double with(long timeLeft) {
        return finishing(Math.min(times.stepOf(timeLeft), longest), arrivals.rate(-Z_SCORE));
    }

    /** Returns the time left at which the most tasks finish, or zero unless they finish at more than this rate. */
    double allowanceThatBeats(double toBeat) {
        double rate = arrivals.rate(-Z_SCORE);
        int shortest = stepUnderFifo(rate);
        double best = 0;
        for (int step = shortest; step <= longest; step++) {
            best = Math.max(best, finishing(step, rate));
        }
        if (best <= toBeat || fifoServesQuickKind(shortest)) {
            return 0;
        }
        double needed = Double.MAX_VALUE;
        double allowance = 0;
        for (int step = shortest; step <= longest; step++) {
            if (finishing(step, rate) >= AS_WELL * best && times.timeAt(step) / HEADROOM <= needed) {
                allowance = times.timeAt(step);
                needed = Math.min(needed, allowance);
            }
        }
        return allowance;
    }

    /**
     * Returns whether many calls finish well within FIFO's time, and next to none just within it. They are a kind of their
     * own, and would lose the slots that more time gave to the slow ones.
     */
    private boolean fifoServesQuickKind(int step) {
        double wellWithin = times.chance(times.stepOf((long) (0.75 * times.timeAt(step))));
        return wellWithin > SHARE_OF_A_KIND && wellWithin > 0.95 * times.chance(step);
    }

    /** FIFO settles somewhere between its step and the next. */
    private double finishingUnderFifo(double rate) {
        int step = stepUnderFifo(rate);
        return Math.max(finishing(step, rate), finishing(Math.min(step + 1, longest), rate));
    }

    /** The wait grows until the slots keep up, or to its limit. */
    private int stepUnderFifo(double rate) {
        int step = longest;
        while (step > 0
                && admitted(step, rate) * times.slotTime(step) > slots
                && waitAt(step) < load.maxQueueWaitNanos()) {
            step--;
        }
        return step;
    }

    private double finishing(int step, double rate) {
        return times.chance(step) * Math.min(admitted(step, rate), slots / times.slotTime(step));
    }

    /** By Little's law, no more get through a full queue. */
    private double admitted(int step, double rate) {
        return Math.min(rate, load.maxPendingTasks() / waitAt(step));
    }

    private double waitAt(int step) {
        return timeout - times.timeAt(step);
    }
}
