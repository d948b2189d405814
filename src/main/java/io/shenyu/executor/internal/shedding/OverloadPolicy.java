package io.shenyu.executor.internal.shedding;

/**
 * Decides which tasks a domain under strain sheds. For one thread at a time.
 *
 * <p>Under overload a FIFO queue grows until tasks start so late that the slots just keep up, by cutting them short. A
 * {@link Forecast} says how many tasks finish then, and how many would if each had to have some <i>allowance</i> of time
 * left. If that is clearly more, a task with less is shed.
 *
 * <p>The forecast supposes a steady flow of like tasks. So nothing is shed until FIFO has been seen to fail, while tasks come
 * in bursts, or unless one timeout prevails. Otherwise {@link MixedTimeouts} decides.
 */
final class OverloadPolicy {
    static final long LONG_AGO = Long.MIN_VALUE / 2;

    /** Timeouts within this factor of the prevailing one count as the same. */
    static final double SAME_TIMEOUT = 1.25;

    /** The greatest part of the tasks, and of the time in slots, that may have other timeouts. */
    private static final double MOST_OTHERS = 0.1;

    /** Those parts are taken over this many tasks, or two for each slot if that is more. */
    private static final double TASKS_IN_MIX = 256;

    static final int PLANS_PER_TIMEOUT = 16;
    private static final double LEAST_GAIN = 1.05;

    /** With a lower chance even for a task that starts at once, the backend is down. */
    private static final double HOPELESS = 0.1;

    private final Arrivals arrivals = new Arrivals();
    private final ExecutionTimes times = new ExecutionTimes();

    /** The prevailing timeout. Like all times here, it is in nanoseconds. */
    private double fullTimeout;

    /** How much of it tasks bring along on average. One that another task calls has only what its caller has left. */
    private double timeout;

    private double tasks;
    private double otherTasks;
    private double slotTime;
    private double otherSlotTime;

    private double allowance;
    private long plannedAt;

    private long lastTimeLeft;
    private long lastIdleSlot;
    private long lastShed;
    private long lastTimeoutAfterQueueing;
    private boolean wasSheddingAtLastSuccess;

    /** Forgets all that it has seen, and supposes that this task's timeout prevails. */
    void restart(Sample task, Load load, long now) {
        fullTimeout = (double) task.fullTimeout();
        timeout = task.timeout();
        arrivals.restart(load.submitted(), task.submittedAt(), now);
        times.restart(fullTimeout * SAME_TIMEOUT * SAME_TIMEOUT);
        tasks = 0;
        otherTasks = 0;
        slotTime = 0;
        otherSlotTime = 0;
        allowance = 0;
        plannedAt = now;
        lastTimeLeft = task.timeout();
        lastIdleSlot = task.submittedAt();
        lastShed = LONG_AGO;
        lastTimeoutAfterQueueing = LONG_AGO;
        wasSheddingAtLastSuccess = false;
    }

    boolean isTooLate(Sample task, Load load, long now) {
        arrivals.read(load.submitted(), timeout, now);
        lastTimeLeft = task.deadline() - now;
        if (now - plannedAt > timeout / PLANS_PER_TIMEOUT) {
            plan(load, now);
        }
        if (!load.isAnyPending()) {
            // A slot that shedding has just left empty for a moment is no sign of room to spare.
            if (!task.hasQueuedBy(now) && now - lastShed > timeout / PLANS_PER_TIMEOUT) {
                lastIdleSlot = now;
            }
            return false;
        }
        boolean fifoFails = now - Math.max(lastTimeoutAfterQueueing, lastShed) < 2 * timeout;
        boolean fresherTasksCome = arrivals.steadyFor(now) > timeout && arrivals.silence(now) < timeout - allowance;
        boolean late = prevails(task) && task.hasQueuedBy(now) && task.deadline() - now < allowance;
        if (fifoFails && fresherTasksCome && late) {
            lastShed = now;
            return true;
        }
        return false;
    }

    void recordEnd(Sample task, Load load, long now) {
        arrivals.read(load.submitted(), timeout, now);
        boolean ran = task.taken();
        boolean prevails = prevails(task);
        recordMix(prevails, ran ? now - task.takenAt() : 0, load);
        if (prevails) {
            double samples = Math.min(tasks - otherTasks + 1, TASKS_IN_MIX);
            fullTimeout += (task.fullTimeout() - fullTimeout) / samples;
            timeout += (task.timeout() - timeout) / samples;
            if (ran && !task.ofQuietKey()) {
                recordRun(task, load, now);
            }
        } else if (otherTasks > TASKS_IN_MIX / 4 && otherTasks > tasks / 2) {
            restart(task, load, now);
        }
    }

    private void recordMix(boolean prevails, long held, Load load) {
        double kept = 1 - 1 / Math.max(TASKS_IN_MIX, 2.0 * load.maxConcurrency());
        tasks = kept * tasks + 1;
        otherTasks = kept * otherTasks + (prevails ? 0 : 1);
        slotTime = kept * slotTime + held;
        otherSlotTime = kept * otherSlotTime + (prevails ? 0 : held);
    }

    private void recordRun(Sample task, Load load, long now) {
        boolean ranOut = task.ranOutOfTime(timeout);
        times.add(task, ranOut, now);
        if (!task.aborted() && !ranOut) {
            wasSheddingAtLastSuccess = isShedding(now);
        }
        if (ranOut && task.hasQueuedBy(task.takenAt())) {
            lastTimeoutAfterQueueing = now;
        }
        if (times.forgetIfOutdated(task.deadline() - task.takenAt(), ranOut, load.slotsInUse())) {
            plan(load, now);
        }
    }

    private void plan(Load load, long now) {
        times.fade(Math.max(0, now - plannedAt) / timeout);
        times.estimate();
        plannedAt = now;
        // A few tasks with one timeout do not yet show that it prevails.
        double others = Math.max((otherTasks + 3) / (tasks + 3), otherSlotTime / (slotTime + 1));
        int longest = Math.max(0, times.stepOf((long) (timeout * 31 / 32)) - 1);
        if (others > MOST_OTHERS) {
            allowance = 0;
        } else if (times.chance(longest) < HOPELESS) {
            // Once the backend is back, it will be needed again if it was before.
            allowance = wasSheddingAtLastSuccess ? times.timeAt(longest) : 0;
        } else {
            var forecast = new Forecast(times, timeout, longest, load, load.slotsInUse(), arrivals);
            // Shedding begins only when the queue is too long already, not as soon as it is going to be.
            double toBeat = Math.max(forecast.underFifo(), isShedding(now) ? 0 : forecast.with(lastTimeLeft));
            // The younger an overload is, the sooner it may end, and leave slots idle that shed tasks could have used.
            double gain = LEAST_GAIN + 2 * others + timeout / Math.max(1, now - lastIdleSlot);
            allowance = forecast.allowanceThatBeats(gain * toBeat);
        }
    }

    /** Returns whether so many tasks have other timeouts that this policy sheds nothing. */
    boolean isMixed() {
        return otherTasks > MOST_OTHERS * tasks || otherSlotTime > MOST_OTHERS * slotTime;
    }

    private boolean isShedding(long now) {
        return now - lastShed < timeout;
    }

    private boolean prevails(Sample task) {
        return task.fullTimeout() < fullTimeout * SAME_TIMEOUT && fullTimeout < task.fullTimeout() * SAME_TIMEOUT;
    }
}
