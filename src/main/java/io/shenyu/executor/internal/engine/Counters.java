package io.shenyu.executor.internal.engine;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.TaskEvent.Outcome;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongFunction;

/**
 * A domain's slots in use, and its counts of outcomes. Those only grow, and each step of a task adds to exactly one, so
 * any reading adds up.
 */
@SuppressWarnings("EnumOrdinal") // only as indexes into its own array
final class Counters {
    private static final int OUTCOMES = Outcome.values().length;
    private static final int ATTEMPTS = 100;

    // Those who are refused write a cache line of their own.
    private static final int REFUSED = 8;
    private static final int SLOTS = 24;
    private static final int ENDED = SLOTS + 1;
    private static final int STOPPED = ENDED + OUTCOMES;
    private static final int STOPPING = STOPPED + 1;

    private final AtomicLongArray counts = new AtomicLongArray(STOPPING + OUTCOMES + 8);

    int slots() {
        return (int) counts.get(SLOTS);
    }

    boolean takeSlot(int limit) {
        for (long taken = counts.get(SLOTS); taken < limit; taken = counts.get(SLOTS)) {
            if (counts.compareAndSet(SLOTS, taken, taken + 1)) {
                return true;
            }
        }
        return false;
    }

    void returnSlot() {
        counts.decrementAndGet(SLOTS);
    }

    /** Counts a task that never had a slot or a place of its own. */
    void refused(Outcome outcome) {
        counts.incrementAndGet(REFUSED + outcome.ordinal());
    }

    /** Counts a task that is decided and leaves. */
    void ended(Outcome outcome) {
        counts.incrementAndGet(ENDED + outcome.ordinal());
    }

    /** Counts a task that is decided and keeps its slot. */
    void stopping(Outcome outcome) {
        counts.incrementAndGet(STOPPING + outcome.ordinal());
    }

    /** Counts such a task as it leaves. */
    void stopped() {
        counts.incrementAndGet(STOPPED);
    }

    long refusals() {
        return sum(REFUSED, REFUSED + OUTCOMES);
    }

    /** Returns how many admitted tasks have left. */
    long departed() {
        return sum(ENDED, STOPPED + 1);
    }

    /** Returns about how many tasks keep a slot although they are decided. */
    int stillStopping() {
        return (int) Math.max(0, sum(STOPPING, STOPPING + OUTCOMES) - counts.get(STOPPED));
    }

    /** Returns the statistics of an instant at which no task ended, or the last try if it finds no such instant. */
    DomainStats snapshot(LongFunction<Held> heldAfterDepartures) {
        for (int attempt = 1; ; attempt++) {
            long before = sum(ENDED, STOPPING + OUTCOMES);
            long[] decided = new long[OUTCOMES];
            long allDecided = 0;
            for (int i = 0; i < OUTCOMES; i++) {
                decided[i] = counts.get(REFUSED + i) + counts.get(ENDED + i) + counts.get(STOPPING + i);
                allDecided += decided[i];
            }
            Held held = heldAfterDepartures.apply(departed());
            int stopping = Math.min(stillStopping(), held.active);
            if (attempt == ATTEMPTS || before == sum(ENDED, STOPPING + OUTCOMES)) {
                return new Snapshot(
                        held.active,
                        held.pending,
                        stopping,
                        held.bytes,
                        allDecided + held.pending + held.active - stopping,
                        decided[Outcome.SUCCEEDED.ordinal()],
                        decided[Outcome.FAILED.ordinal()],
                        decided[Outcome.REJECTED.ordinal()],
                        decided[Outcome.TIMED_OUT.ordinal()],
                        decided[Outcome.CANCELLED.ordinal()]);
            }
        }
    }

    private long sum(int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += counts.get(i);
        }
        return sum;
    }

    /** What the live tasks hold. */
    record Held(int active, int pending, long bytes) {}

    private record Snapshot(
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
            implements DomainStats {}
}
