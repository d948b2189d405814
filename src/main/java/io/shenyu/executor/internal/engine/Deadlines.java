package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import io.shenyu.executor.internal.admission.Ledger;
import io.shenyu.executor.internal.admission.Ticket;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Has the timer act on a domain's tasks when they are due.
 *
 * <p>Most tasks end in time, so they are not filed by deadline: a task only makes sure that the next scan is not later
 * than its own deadline. A scan visits every live task. It keeps those in order that are due so soon that another scan
 * would cost too much, and sets the time of the next. Only the timer scans, so nothing here needs a lock.
 */
final class Deadlines {
    /** How far a scan looks ahead for each step that it takes. A step costs a small part of this. */
    private static final long HORIZON_NANOS_PER_STEP = 1_000;

    private final Timer timer;
    private final Ledger<Task<?>> ledger;
    private final Alarm nextScan;
    private final Alarm nextSoon;
    private final Consumer<Ticket<Task<?>>> visit = this::visit;
    private final Queue<Due> soon = new PriorityQueue<>();
    private long scanStart;
    private long horizon;

    Deadlines(Timer timer, Ledger<Task<?>> ledger) {
        this.timer = timer;
        this.ledger = ledger;
        this.nextScan = timer.newAlarm(this::scan);
        this.nextSoon = timer.newAlarm(this::fireSoon);
    }

    /** Call once the ticket is where a scan finds it, and again if it falls due earlier. */
    void watch(Ticket<?> ticket) {
        nextScan.ringBy(ticket.dueAt());
    }

    /** Has the timer come back to a task that is stopping. */
    void remind(Ticket<?> ticket, long time) {
        requireNonNull(ticket.cutoff()).remindAt(time);
        nextScan.ringBy(time);
    }

    private void scan() {
        soon.clear();
        scanStart = timer.now();
        horizon = scanStart + ledger.visitLength() * HORIZON_NANOS_PER_STEP;
        ledger.forEachLive(visit);
        fireSoon();
    }

    private void visit(Ticket<Task<?>> ticket) {
        long due = ticket.dueAt();
        if (due <= scanStart) {
            fire(ticket, scanStart);
        } else if (due < horizon) {
            soon.add(new Due(due, ticket));
        } else {
            nextScan.ringBy(due);
        }
    }

    private void fireSoon() {
        long now = timer.now();
        for (Due first = soon.peek(); first != null; first = soon.peek()) {
            if (first.time > now) {
                nextSoon.ringBy(first.time);
                return;
            }
            fire(first.ticket, now);
            soon.remove();
        }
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
