package io.shenyu.executor.internal.admission;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether the task at the head of the queue is too late to deserve the slot that another task is waiting for.
 *
 * <p>While the domain keeps up, a task is too late only if it has less time left than any recent task needed. Once no
 * slot has been free for a long while, not every task can be served, and a slot goes only to one with enough time to
 * make the best use of it.
 *
 * <p>One worker at a time uses the samples. Another does not wait for it: it drops its sample, or sheds nothing.
 */
final class Shedding {
    private final AtomicBoolean inUse = new AtomicBoolean();
    private final ExecutionTimes all = new ExecutionTimes();

    /** By the timeout's power of two. Quick calls often have short timeouts, and slow ones must not condemn them. */
    private final @Nullable ExecutionTimes[] byTimeout = new ExecutionTimes[Long.SIZE + 1];

    private volatile long lastFreeSlot;

    void recordFreeSlot(long now) {
        lastFreeSlot = now;
    }

    /** Records a task that ran until {@code decidedAt}, when it finished or was cut off, and frees its slot now. */
    void recordEnd(Ticket<?> ticket, boolean finished, long decidedAt, long now) {
        if (inUse.compareAndSet(false, true)) {
            try {
                int kind = kindOf(ticket);
                ExecutionTimes similar = byTimeout[kind];
                if (similar == null) {
                    similar = new ExecutionTimes();
                    byTimeout[kind] = similar;
                }
                similar.add(decidedAt - ticket.takenAt(), finished, now - decidedAt);
                all.add(decidedAt - ticket.takenAt(), finished, now - decidedAt);
            } finally {
                inUse.set(false);
            }
        }
    }

    boolean isTooLate(Ticket<?> ticket, long now) {
        if (!inUse.compareAndSet(false, true)) {
            return false;
        }
        try {
            ExecutionTimes similar = byTimeout[kindOf(ticket)];
            return isTooLateBy(all, ticket, now)
                    && (similar == null || !similar.canJudge() || isTooLateBy(similar, ticket, now));
        } finally {
            inUse.set(false);
        }
    }

    private boolean isTooLateBy(ExecutionTimes recent, Ticket<?> ticket, long now) {
        long allowance = recent.mostProductiveAllowance();
        // A burst is gone within its timeout, and a chance run of arrivals within a couple of calls.
        boolean overloaded = now - lastFreeSlot > Math.max(ticket.timeout(), 2 * allowance);
        return ticket.deadline() - now < (overloaded ? allowance : recent.shortest());
    }

    private static int kindOf(Ticket<?> ticket) {
        return Long.numberOfLeadingZeros(ticket.timeout());
    }
}
