package io.shenyu.executor.internal.shedding;

import static io.shenyu.executor.internal.shedding.OverloadPolicy.LONG_AGO;
import static io.shenyu.executor.internal.shedding.OverloadPolicy.PLANS_PER_TIMEOUT;
import static io.shenyu.executor.internal.shedding.OverloadPolicy.SAME_TIMEOUT;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * Decides which tasks are shed where no timeout prevails. For one thread at a time.
 *
 * <p>Tasks with about the same timeout are one <i>kind</i>, with execution times of its own. While FIFO wastes the slots, a
 * task is shed if it would use its slot less well than a fresh one of its kind. That shortens the wait for all kinds, but
 * the slot may go to another kind. So each kind has a <i>surplus</i>: its successes, less those that are forecast for it
 * under FIFO. A kind without one sheds only tasks that are all but sure to run out of time.
 */
final class MixedTimeouts {
    private static final int TASKS_IN_MIX = 128;
    private static final int FEWEST_SAMPLES = 32;

    /** In fewer, a surplus is mostly chance. */
    private static final int FEWEST_SLOTS = 8;

    // Parts of the time in slots that FIFO puts to use. Shedding begins below the first, and ends above the second.
    private static final double POOR_USE = 0.88;
    private static final double GOOD_USE = 0.95;

    /** A task with a lower chance is shed whatever the surplus. */
    private static final double LEAST_CHANCE = 0.05;

    /** The least rate of successes in a slot, as a part of that of a fresh task. */
    private static final double LEAST_GOODPUT = 0.98;

    /** With a lower chance even for a task that starts at once, the backend is in trouble, and more time would be of little help. */
    private static final double LEAST_FRESH_CHANCE = 0.8;

    /** One in so many late tasks runs all the same, in case the backend has become quicker. */
    private static final int TASKS_PER_PROBE = 64;

    private final Map<Long, Kind> kinds = new HashMap<>();
    private final Queue<Recent> mix = new ArrayDeque<>();
    private final Arrivals arrivals = new Arrivals();

    /** The geometric mean, so that a few very long timeouts do not set the pace. */
    private double timeout;

    /** Callers that come back after a rejection raise the rate, and would make FIFO look worse than it is. */
    private double rateBeforeShedding;

    /** Not if many tasks are of kinds that often fail even when fresh. Shedding the others takes their slots too. */
    private boolean predictable;

    // The key of the kind that was last looked up, and its shortest timeout.
    private long lastKind;
    private double lastKindsFloor;

    private long plannedAt;
    private long lastGoodUse;
    private long lastIdleSlot;
    private long lastShed;

    /** Forgets all that it has seen. */
    void restart(Sample task, Load load, long now) {
        kinds.clear();
        mix.clear();
        arrivals.restart(load.submitted(), task.submittedAt(), now);
        timeout = (double) task.timeout();
        lastGoodUse = now;
        plannedAt = now;
        lastIdleSlot = task.submittedAt();
        lastShed = LONG_AGO;
    }

    boolean isTooLate(Sample task, Load load, long now) {
        arrivals.read(load.submitted(), timeout, now);
        if (now - plannedAt > timeout / PLANS_PER_TIMEOUT && !mix.isEmpty()) {
            plan(load, now - task.submittedAt(), now);
        }
        Kind kind = kindOf(task);
        if (!load.isAnyPending()) {
            if (!task.hasQueuedBy(now) && now - lastShed > timeout / PLANS_PER_TIMEOUT) {
                lastIdleSlot = now;
            }
        } else if (isPoorBet(kind, task, load, now)) {
            kind.lastLoss = now;
            if (++kind.poorBets % TASKS_PER_PROBE != 0) {
                lastShed = now;
                return true;
            }
        }
        kind.surplus += kind.chance(task.deadline() - now);
        return false;
    }

    private boolean isPoorBet(Kind kind, Sample task, Load load, long now) {
        long left = task.deadline() - now;
        boolean fifoFails = plannedAt - lastGoodUse > 2 * timeout; // for longer than a stall's backlog lasts
        if (!fifoFails || !predictable || !kind.worksWithin(task.timeout()) || now - kind.lastLoss > 2 * kind.timeout) {
            return false;
        }
        // The younger an overload is, the sooner it may end, and leave slots idle that shed tasks could have used.
        double age = (double) Math.max(1, Math.min(now - lastIdleSlot, arrivals.steadyFor(now)));
        double leastGoodput = LEAST_GOODPUT * (1 - 2 * timeout / age) * kind.goodput(task.timeout());
        boolean fresherTasksCome = arrivals.silence(now) < now - task.submittedAt();
        boolean hasSurplus = kind.surplus > 0 && !load.hasKeys(); // keys take turns, which the forecast ignores
        return kind.chance(left) < LEAST_CHANCE
                || (hasSurplus && fresherTasksCome && kind.goodput(left) < leastGoodput);
    }

    void recordEnd(Sample task, Load load, long now) {
        arrivals.read(load.submitted(), timeout, now);
        Kind kind = kindOf(task);
        mix.add(new Recent(kind, task.timeout()));
        if (mix.size() > TASKS_IN_MIX) {
            mix.remove();
        }
        timeout *= Math.pow(task.timeout() / timeout, 1.0 / mix.size());
        if (task.taken() && !task.ofQuietKey()) {
            boolean ranOut = task.ranOutOfTime(kind.timeout);
            kind.times.add(task, ranOut, now);
            kind.times.forgetIfOutdated(task.deadline() - task.takenAt(), ranOut, load.slotsInUse());
            kind.samples++;
            if (ranOut && task.hasQueuedBy(task.takenAt())) {
                kind.lastLoss = now;
            }
        }
    }

    /** Forecasts FIFO, and takes from each kind's surplus what FIFO would have finished since the last plan. */
    private void plan(Load load, long actualWait, long now) {
        double elapsed = (double) (now - plannedAt);
        plannedAt = now;
        for (Kind kind : kinds.values()) {
            kind.times.fade(elapsed / kind.timeout);
            kind.times.estimate();
            kind.surplus *= Math.exp(-elapsed / kind.timeout);
        }
        long unreliable = mix.stream()
                .filter(task -> !task.kind.worksWithin(task.timeout))
                .count();
        predictable = load.slotsInUse() >= FEWEST_SLOTS && unreliable <= mix.size() / 10;
        boolean shedding = now - lastShed < timeout;
        if (!shedding) {
            rateBeforeShedding = arrivals.rate(0);
        }
        long wait = waitUnderFifo(load);
        // Shedding begins only when the queue is too long already, not as soon as it is going to be.
        if (shedding ? useOfSlots(wait) > GOOD_USE : useOfSlots(Math.min(wait, actualWait)) > POOR_USE) {
            lastGoodUse = now;
        }
        double tasks = elapsed * admitted(wait, load) / mix.size();
        for (Recent task : mix) {
            task.kind.surplus -= tasks * task.kind.chance(task.timeout - wait);
        }
        if (!shedding) { // then this is FIFO, and a deficit is only the forecast's error
            kinds.values().forEach(kind -> kind.surplus = Math.max(0, kind.surplus));
        }
    }

    /** The wait grows until the slots keep up, or to its limit. */
    private long waitUnderFifo(Load load) {
        long tooShort = 0;
        long enough = 0;
        for (Recent task : mix) {
            enough = Math.max(enough, Math.min(task.timeout, load.maxQueueWaitNanos()));
        }
        while (enough - tooShort > 1 + timeout / 128) {
            long wait = tooShort + (enough - tooShort) / 2;
            if (admitted(wait, load) * meanSlotTime(wait) > load.slotsInUse()) {
                tooShort = wait;
            } else {
                enough = wait;
            }
        }
        return tooShort;
    }

    /** By Little's law, no more get through a full queue. */
    private double admitted(long wait, Load load) {
        double stay = 1;
        for (Recent task : mix) {
            stay += (double) Math.min(wait, task.timeout) / mix.size();
        }
        return Math.min(Math.min(rateBeforeShedding, arrivals.rate(0)), load.maxPendingTasks() / stay);
    }

    private double meanSlotTime(long wait) {
        double sum = 0;
        for (Recent task : mix) {
            sum += task.kind.slotTime(task.timeout - wait);
        }
        return sum / mix.size();
    }

    /** Returns the part of their time in slots that tasks which wait so long would need for their successes if fresh. */
    private double useOfSlots(long wait) {
        double needed = 0;
        for (Recent task : mix) {
            Kind kind = task.kind;
            long left = task.timeout - wait;
            needed += kind.worksWithin(task.timeout)
                    ? kind.chance(left) / kind.goodput(task.timeout)
                    : kind.slotTime(left);
        }
        return (needed / mix.size() + 1) / (meanSlotTime(wait) + 1);
    }

    private Kind kindOf(Sample task) {
        double full = (double) task.fullTimeout();
        if (full < lastKindsFloor || full >= lastKindsFloor * SAME_TIMEOUT) { // logarithms would slow the timer
            lastKind = Math.round(Math.log(full) / Math.log(SAME_TIMEOUT));
            lastKindsFloor = Math.pow(SAME_TIMEOUT, lastKind - 0.5);
        }
        return kinds.computeIfAbsent(lastKind, unused -> new Kind(full));
    }

    private record Recent(Kind kind, long timeout) {}

    private static final class Kind {
        final ExecutionTimes times = new ExecutionTimes();
        final double timeout;
        long samples;
        long poorBets;
        double surplus;

        /** When a task last timed out after queueing, or was shed. */
        long lastLoss = LONG_AGO;

        Kind(double timeout) {
            this.timeout = timeout;
            times.restart(SAME_TIMEOUT * timeout);
        }

        boolean worksWithin(long time) {
            return samples >= FEWEST_SAMPLES && chance(time) >= LEAST_FRESH_CHANCE;
        }

        double chance(long left) {
            return left <= 0 ? 0 : times.chance(stepWithin(left));
        }

        double slotTime(long left) {
            return left <= 0 ? 0 : times.slotTime(stepWithin(left));
        }

        double goodput(long left) {
            return chance(left) / slotTime(left);
        }

        private int stepWithin(long left) {
            return Math.max(0, times.stepOf(left) - 1);
        }
    }
}
