package io.shenyu.executor.internal.admission;

import java.util.Arrays;

/**
 * A domain's latest execution times, and what they say about how much time a task should be given.
 *
 * <p>A mean would mislead: where most calls are quick and a few hang, a task with little time left is a good bet, and
 * cheap to lose. So this works on the whole distribution. A task that was cut short shows only that it needed more than
 * it got, which the Kaplan-Meier estimator takes into account.
 */
final class ExecutionTimes {
    private static final int WINDOW = 128;
    private static final int FEWEST_TO_JUDGE = 4;
    private static final int SAMPLES_PER_ESTIMATE = 16;

    /** An allowance this close to the best is good enough; the shorter one sheds less. */
    private static final double GOOD_ENOUGH = 0.99;

    /** How far past the longest recent success tasks are allowed to run, to find out whether more time would pay. */
    private static final double PROBE = 1.2;

    /** Each sample is {@code 2 * nanos}, plus 1 if the task was cut short, so that they sort by time. */
    private final long[] samples = new long[WINDOW];

    private final long[] overruns = new long[WINDOW];
    private final long[] sorted = new long[WINDOW];
    private final double[] goodput = new double[WINDOW];
    private long added;
    private long addedAtEstimate;
    private long shortest;
    private long allowance;

    /** Adds a task that ran for so long, and then either finished or was cut short and kept its slot for longer. */
    void add(long ran, boolean finished, long overrun) {
        int index = (int) (added++ % WINDOW);
        samples[index] = 2 * Math.max(0, ran) + (finished ? 0 : 1);
        overruns[index] = Math.max(0, overrun);
        if (finished && ran < shortest) {
            addedAtEstimate = 0; // good news must not wait
        }
    }

    /** Returns whether there are samples enough. Until there are, both estimates are zero. */
    boolean canJudge() {
        return added >= FEWEST_TO_JUDGE;
    }

    /** Returns a time in which no recent task finished. */
    long shortest() {
        estimateIfStale();
        return shortest;
    }

    /** Returns the time to give each task so that a slot completes the most tasks per second. */
    long mostProductiveAllowance() {
        estimateIfStale();
        return allowance;
    }

    private void estimateIfStale() {
        int count = (int) Math.min(added, WINDOW);
        if (!canJudge() || added - addedAtEstimate < Math.min(SAMPLES_PER_ESTIMATE, count / FEWEST_TO_JUDGE)) {
            return;
        }
        addedAtEstimate = added;
        System.arraycopy(samples, 0, sorted, 0, count);
        Arrays.sort(sorted, 0, count);
        long longest = sorted[count - 1] / 2;
        double best = estimateGoodput(count);
        shortest = firstReaching(Double.MIN_VALUE, count, longest);
        allowance = firstReaching(Math.max(Double.MIN_VALUE, best * GOOD_ENOUGH), count, longest);
        if (isCutShort(sorted[count - 1]) && longest < allowance * PROBE) {
            allowance = (long) (allowance * PROBE);
        }
    }

    /** For each sorted sample's time as the allowance, estimates successes per slot time. Returns the best. */
    private double estimateGoodput(int count) {
        double meanOverrun = meanOverrun(count);
        double unfinished = 1;
        double slotTime = 0;
        long previous = 0;
        double best = 0;
        for (int i = 0; i < count; i++) {
            long time = sorted[i] / 2;
            slotTime += unfinished * (time - previous);
            previous = time;
            if (!isCutShort(sorted[i])) {
                unfinished *= 1 - 1.0 / (count - i);
            }
            goodput[i] = (1 - unfinished) / (1 + slotTime + unfinished * meanOverrun);
            best = Math.max(best, goodput[i]);
        }
        return best;
    }

    private double meanOverrun(int count) {
        double sum = 0;
        int cutShort = 0;
        for (int i = 0; i < count; i++) {
            sum += overruns[i];
            cutShort += isCutShort(samples[i]) ? 1 : 0;
        }
        return sum / Math.max(1, cutShort);
    }

    private long firstReaching(double wanted, int count, long otherwise) {
        for (int i = 0; i < count; i++) {
            if (goodput[i] >= wanted) {
                return sorted[i] / 2;
            }
        }
        return otherwise;
    }

    private static boolean isCutShort(long sample) {
        return sample % 2 == 1;
    }
}
