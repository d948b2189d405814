package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import io.shenyu.executor.internal.admission.Ledger;
import io.shenyu.executor.internal.admission.Ticket;
import java.util.LinkedList;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * Has the timer act on a domain's tasks when they are due.
 *
 * <p>Most tasks end in time, so they are not filed by deadline: a task only makes sure that the next scan is not later
 * than its own deadline. A scan visits every live task. It keeps those in order that are due so soon that another scan
 * would cost too much, and sets the time of the next. Only the timer scans, so nothing here needs a lock.
 */
@SuppressWarnings("JdkObsolete") // a linked list, so that a flood leaves no large array
final class Deadlines {
    /** How far a scan looks ahead for each step that it takes. A step costs a small part of this. */
    private static final long HORIZON_NANOS_PER_STEP = 1_000;

    /** How many tasks the timer acts on before it looks at other domains. */
    private static final int BATCH = 512;

    private final Timer timer;
    private final Ledger<Task<?>> ledger;
    private final Alarm nextScan;
    private final Alarm nextSoon;
    private final Consumer<Ticket<Task<?>>> visit = this::visit;

    /** Tasks that fell due before the horizon after the last scan. */
    private final Queue<Ticket<Task<?>>> latecomers = new ConcurrentLinkedQueue<>();

    private volatile long horizon;

    // Only the timer uses these.
    private final Queue<Ticket<Task<?>>> overdue = new LinkedList<>();
    private final Queue<Due> soon = new PriorityQueue<>();
    private long scanStart;

    Deadlines(Timer timer, Ledger<Task<?>> ledger) {
        this.timer = timer;
        this.ledger = ledger;
        this.nextScan = timer.newAlarm(this::scan);
        this.nextSoon = timer.newAlarm(this::fireSoon);
    }

    /** Call once the ticket is where a scan finds it, and again if it falls due earlier. */
    void watch(Ticket<Task<?>> ticket) {
        long due = ticket.dueAt();
        if (due < horizon) {
            latecomers.add(ticket);
            nextSoon.ringBy(due);
        } else {
            nextScan.ringBy(due);
        }
    }

    /** Has the timer come back to a task that is stopping. */
    void remind(Ticket<Task<?>> ticket, long time) {
        requireNonNull(ticket.cutoff()).remindAt(time);
        watch(ticket);
    }

    private void scan() {
        overdue.clear();
        soon.clear();
        scanStart = timer.now();
        horizon = scanStart + ledger.visitLength() * HORIZON_NANOS_PER_STEP;
        ledger.forEachLive(visit);
        fireSoon();
    }

    private void visit(Ticket<Task<?>> ticket) {
        long due = ticket.dueAt();
        if (due <= scanStart) {
            overdue.add(ticket);
        } else if (due < horizon) {
            soon.add(new Due(due, ticket));
        } else {
            nextScan.ringBy(due);
        }
    }

    /** Each ticket leaves its list only after the step, which may fail for lack of memory. */
    private void fireSoon() {
        long now = timer.now();
        for (int i = 0; i < BATCH; i++) {
            Due first = soon.peek();
            if (!overdue.isEmpty()) {
                fire(overdue.element(), now);
                overdue.remove();
            } else if (first != null && first.time <= now) {
                fire(first.ticket, now);
                soon.remove();
            } else if (!latecomers.isEmpty()) {
                visit(latecomers.element());
                latecomers.remove();
            } else {
                nextSoon.ringBy(first == null ? Timer.NEVER : first.time);
                return;
            }
        }
        nextSoon.ringBy(now);
    }

    private void fire(Ticket<Task<?>> ticket, long now) {
        Task<?> task = ticket.task();
        if (task != null) {
            task.onDue(now);
            watch(ticket); // a commit may have moved its deadline
        }
    }

    private record Due(long time, Ticket<Task<?>> ticket) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return Long.compare(time, other.time);
        }
    }
}
