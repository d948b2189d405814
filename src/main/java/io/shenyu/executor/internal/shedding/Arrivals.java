package io.shenyu.executor.internal.shedding;

/** How fast and how steadily tasks are submitted, as far as readings of their count show. Submitters do nothing for it. */
final class Arrivals {
    /** The rate is that of about one timeout, or of this many tasks if that is longer. */
    private static final double FEWEST_TASKS = 32;

    /** A gap is no mere chance if so many tasks were due in it. */
    private static final double TASKS_PER_LULL = 8;

    private long submitted;
    private long readAt;
    private long lastArrival;
    private long lastLull;
    private double recentTasks;
    private double recentTime;

    /** Forgets all earlier readings. Nothing speaks for a steady flow before {@code since}. */
    void restart(long total, long since, long now) {
        submitted = total;
        readAt = now;
        lastArrival = now;
        lastLull = since;
        recentTasks = 0;
        recentTime = 0;
    }

    void read(long total, double timeout, long now) {
        long tasks = Math.max(0, total - submitted);
        long time = Math.max(0, now - readAt);
        submitted += tasks;
        readAt += time;
        recentTasks += tasks;
        recentTime += time;
        double excess = Math.min(recentTasks / FEWEST_TASKS, recentTime / timeout);
        if (excess > 1) {
            recentTasks /= excess;
            recentTime /= excess;
        }
        long gap = now - lastArrival;
        if (tasks > 0) {
            lastLull = lastLull > lastArrival ? now : lastLull;
            lastArrival = now;
        } else if (gap > timeout / 4 && gap * recentTasks > TASKS_PER_LULL * recentTime) {
            lastLull = now;
        }
    }

    /** Returns tasks per nanosecond, plus so many standard deviations of that estimate. */
    double rate(int deviations) {
        return Math.max(0, recentTasks + deviations * Math.sqrt(recentTasks)) / (recentTime + 1);
    }

    /** Returns the time since a task was last seen to arrive. */
    long silence(long now) {
        return now - lastArrival;
    }

    /** Returns for how long tasks have arrived without a lull. */
    long steadyFor(long now) {
        return now - lastLull;
    }
}
