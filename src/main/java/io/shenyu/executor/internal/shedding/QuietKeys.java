package io.shenyu.executor.internal.shedding;

import java.util.Arrays;

/**
 * Tells the keys that have little part in an overload from those that cause it. Tasks without a key count as one key.
 *
 * <p>A key's <i>part</i> is the time that its present and recent tasks have spent in the domain. The present ones alone
 * would mislead: after shedding even a flooding key has only a few, and of many equal keys some have fewer by chance.
 */
final class QuietKeys {
    private static final int ENDS_REMEMBERED = 256;
    private static final int STARTS_REMEMBERED = 128;

    // A ring of the tasks that left last. Hashes stand for their keys, which must not be kept alive.
    private final int[] hashes = new int[ENDS_REMEMBERED];
    private final long[] stays = new long[ENDS_REMEMBERED];
    private int oldest;

    /**
     * The geometric mean of the parts, over the tasks that start. So small keys that take nearly all the slots are not
     * quiet, even beside a flood: they overload the domain by themselves.
     */
    private double logOfUsualPart;

    private int starts;

    /** Forgets all that it has seen. */
    void restart() {
        Arrays.fill(stays, 0);
        logOfUsualPart = 0;
        starts = 0;
    }

    /** Returns whether the key of a task whose turn has come has less than half the usual part. */
    boolean include(Sample task, long now) {
        return 2 * partOf(task, now) < Math.exp(logOfUsualPart);
    }

    void recordStart(Sample task, long now) {
        // The first starts are soon forgotten, since all parts are small while the ring fills.
        logOfUsualPart += (Math.log(partOf(task, now)) - logOfUsualPart) / (1 + starts / 4.0);
        starts = Math.min(starts + 1, 4 * STARTS_REMEMBERED);
    }

    void recordEnd(Sample task, long now) {
        hashes[oldest] = task.keyHash();
        stays[oldest] = now - task.submittedAt();
        oldest = (oldest + 1) % ENDS_REMEMBERED;
    }

    private double partOf(Sample task, long now) {
        int hash = task.keyHash();
        long recent = 0;
        for (int i = 0; i < ENDS_REMEMBERED; i++) {
            recent += hashes[i] == hash ? stays[i] : 0;
        }
        // This task heads its key's queue, so the others have been here for about half as long.
        return Math.max(1, recent + (task.keyTasks() + 1) / 2.0 * (now - task.submittedAt()));
    }
}
