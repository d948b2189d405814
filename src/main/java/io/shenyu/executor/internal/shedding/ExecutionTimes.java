package io.shenyu.executor.internal.shedding;

import java.util.Arrays;

/**
 * What recent execution times say of a task that starts with so much time left: its chance to finish, and for how long it
 * will hold its slot.
 *
 * <p>A mean would mislead: where most calls are quick and a few hang, a task with little time left is a good bet, and
 * cheap to lose. So this keeps a histogram, whose steps are finest for short times. A task that was cut short shows only
 * that it needed more than it got, which the Kaplan-Meier estimator takes into account.
 */
final class ExecutionTimes {
    static final int STEPS = 64;

    /** Samples fade only as fast as new ones come, so that about this many count. */
    private static final double FEWEST_SAMPLES = 256;

    // Where no recent task has got to, this part of the tasks is supposed to finish in each step. This prior weighs
    // as a fraction of one sample. It is what makes a domain try whether more time would help.
    private static final double PRIOR = 0.07;
    private static final double PRIOR_WEIGHT = 0.01;

    /** The log of the odds at which failures show that the backend has changed. Three unexpected ones in a row do. */
    private static final double CUSUM_THRESHOLD = 9;

    private static final double LEAST_RISK = 0.02;

    private final double[] finished = new double[STEPS];
    private final double[] cutShort = new double[STEPS];
    private final double[] chance = new double[STEPS];
    private final double[] slotTime = new double[STEPS];
    private double range;
    private double overruns;
    private int addedSinceFade;
    private double cusum;
    private int unexpectedTimeouts;

    /** Forgets all samples, and spreads the steps over this many nanoseconds. */
    void restart(double longest) {
        range = longest;
        scale(0);
        cusum = 0;
        unexpectedTimeouts = 0;
        estimate();
    }

    /** Adds a task that leaves its slot. One that did not get to finish may have kept it for longer. */
    void add(Sample task, boolean ranOut, long now) {
        int step = stepOf(task.endedAt() - task.takenAt());
        if (task.aborted() || ranOut) {
            cutShort[step]++;
            overruns += Math.max(0, now - task.endedAt());
        } else {
            finished[step]++;
        }
        addedSinceFade++;
    }

    /**
     * Compares a task's fate with its chance, as a CUSUM test. Once too many have run out of time that should not have, it
     * forgets how quick the backend used to be, and returns true. As many as there are slots prove nothing: the slow
     * ones of a healthy backend can fill them, and then time out together.
     */
    boolean forgetIfOutdated(long given, boolean ranOut, int slots) {
        double risk = Math.max(LEAST_RISK, 1 - chance[Math.max(0, stepOf(given) - 1)]);
        cusum = Math.min(CUSUM_THRESHOLD, cusum + Math.log(ranOut ? (1 + risk) / (2 * risk) : 0.5));
        unexpectedTimeouts += ranOut ? 1 : 0;
        boolean outdated = cusum >= CUSUM_THRESHOLD && unexpectedTimeouts > slots;
        if (outdated || cusum <= 0) {
            cusum = 0;
            unexpectedTimeouts = 0;
        }
        if (outdated) {
            Arrays.fill(finished, 0);
        }
        return outdated;
    }

    /** Lets the samples age by so many timeouts. */
    void fade(double timeouts) {
        scale(Math.exp(-Math.min(timeouts, addedSinceFade / FEWEST_SAMPLES)));
    }

    private void scale(double factor) {
        for (int step = 0; step < STEPS; step++) {
            finished[step] *= factor;
            cutShort[step] *= factor;
        }
        overruns *= factor;
        addedSinceFade = 0;
    }

    /** Brings {@link #chance} and {@link #slotTime} up to date. */
    void estimate() {
        double running = 0;
        double allCutShort = 0;
        for (int step = 0; step < STEPS; step++) {
            running += finished[step] + cutShort[step];
            allCutShort += cutShort[step];
        }
        double meanOverrun = overruns / (allCutShort + PRIOR_WEIGHT);
        double unfinished = 1;
        double held = 0;
        for (int step = 0; step < STEPS; step++) {
            double seen = Math.max(0, running - cutShort[step] / 2);
            double finishing = (finished[step] + PRIOR_WEIGHT * PRIOR) / (seen + PRIOR_WEIGHT);
            running -= finished[step] + cutShort[step];
            held += unfinished * (1 - finishing / 2) * (timeAt(step) - timeAt(step - 1));
            unfinished *= 1 - finishing;
            chance[step] = 1 - unfinished;
            slotTime[step] = held + unfinished * meanOverrun;
        }
    }

    /** Returns the time at which a step ends. */
    double timeAt(int step) {
        double part = (step + 1.0) / STEPS;
        return range * part * part;
    }

    int stepOf(long time) {
        return (int) Math.min(STEPS - 1, STEPS * Math.sqrt(Math.max(0, time) / range));
    }

    double chance(int step) {
        return chance[step];
    }

    double slotTime(int step) {
        return slotTime[step];
    }
}
