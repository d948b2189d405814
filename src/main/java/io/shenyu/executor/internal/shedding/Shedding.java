package io.shenyu.executor.internal.shedding;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * Shows a domain's tasks to the {@link OverloadPolicy}, but only under strain: for a while after a task has used much of
 * its timeout while others waited. At other times this writes nothing.
 *
 * <p>One thread at a time uses the policy. Another does not wait for it: it drops its sample, or sheds nothing.
 */
public final class Shedding {
    private static final AtomicIntegerFieldUpdater<Shedding> IN_USE =
            AtomicIntegerFieldUpdater.newUpdater(Shedding.class, "inUse");

    /** A task is slow once it is older than its timeout divided by this. */
    private static final int SLOW = 8;

    private static final int TIMEOUTS_OF_STRAIN = 4;

    static {
        // Loaded now, or the first forecast could have an event loop read the JAR.
        Class<?>[][] unused = {Forecast.class.getNestMembers(), MixedTimeouts.class.getNestMembers()};
    }

    private final Load load;
    private final OverloadPolicy policy = new OverloadPolicy();
    private final MixedTimeouts mixed = new MixedTimeouts();
    private final QuietKeys quietKeys = new QuietKeys();
    private volatile long strainedUntil = Long.MIN_VALUE;

    /** Cleared by a plain assignment, which needs no stack. */
    private volatile int inUse;

    /** Creates the shedding of one domain. */
    public Shedding(Load load) {
        this.load = load;
    }

    /** Returns whether a task is to be shown to the other two methods. */
    public boolean isWatching(long submittedAt, long timeout, long now) {
        return now <= strainedUntil || showsStrain(submittedAt, timeout, now);
    }

    /** Judges a task that has a slot and is about to start. */
    public Verdict judge(Sample task, long now) {
        if (!IN_USE.compareAndSet(this, 0, 1)) {
            return Verdict.IN_TIME;
        }
        try {
            noteStrain(task, now);
            boolean quiet = load.hasKeys() && quietKeys.include(task, now);
            if (!quiet && isTooLate(task, now)) {
                return Verdict.TOO_LATE;
            }
            if (load.hasKeys()) {
                quietKeys.recordStart(task, now);
            }
            return quiet ? Verdict.QUIET_KEY : Verdict.IN_TIME;
        } finally {
            inUse = 0;
        }
    }

    /** Records a task that leaves the domain, whether it ran or not. */
    public void recordEnd(Sample task, long now) {
        if (IN_USE.compareAndSet(this, 0, 1)) {
            try {
                noteStrain(task, now);
                quietKeys.recordEnd(task, now);
                policy.recordEnd(task, load, now);
                mixed.recordEnd(task, load, now);
            } finally {
                inUse = 0;
            }
        }
    }

    private boolean isTooLate(Sample task, long now) {
        return policy.isTooLate(task, load, now) || (policy.isMixed() && mixed.isTooLate(task, load, now));
    }

    private boolean showsStrain(long submittedAt, long timeout, long now) {
        return now - submittedAt > timeout / SLOW && load.isAnyPending();
    }

    private void noteStrain(Sample task, long now) {
        if (now > strainedUntil) {
            quietKeys.restart();
            mixed.restart(task, load, now);
            policy.restart(task, load, now);
            strainedUntil = now;
        }
        if (strainedUntil - now < task.timeout() && showsStrain(task.submittedAt(), task.timeout(), now)) {
            strainedUntil = now + TIMEOUTS_OF_STRAIN * task.timeout();
        }
    }

    /** What becomes of a task. */
    public enum Verdict {
        /** It starts. */
        IN_TIME,
        /** It starts unjudged, since its key has little part in the overload. */
        QUIET_KEY,
        /** It gives its slot to a task that has more time. */
        TOO_LATE
    }
}
