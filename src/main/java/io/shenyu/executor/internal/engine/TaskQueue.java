package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A domain's tasks in the order of their arrival, from admission until their outcome has been delivered.
 *
 * <p>It is a linked list of small arrays. Each cell is filled once and emptied once, so adding takes one compare-and-set,
 * and a task leaves from anywhere with one write. Tasks never move: {@linkplain Cursor cursors} move over them. So the
 * timer finds every task here, whatever other threads are doing to it.
 */
final class TaskQueue {
    private static final int CELLS = 64;

    /** Hints move in such steps, since each write takes their cache line from the other cores. */
    private static final int STRIDE = 4;

    private static final Object REMOVED = new Object();
    private static final AtomicReferenceFieldUpdater<Segment, @Nullable Segment> NEXT =
            AtomicReferenceFieldUpdater.newUpdater(Segment.class, Segment.class, "next");

    /** Only the timer moves this. */
    private volatile Segment head = new Segment(0);

    private final Hint tail = new Hint(head);

    /** Adds a task, unless as many as the limit have been added already. */
    boolean add(Task<?> task, long limit) {
        for (Segment segment = tail.get(); ; segment = tail.moveTo(segment.extend())) {
            for (int cell = segment.firstFree(); cell < CELLS; cell++) {
                if (segment.start + cell >= limit) {
                    return false;
                }
                task.position = segment.start + cell;
                task.segment = segment;
                if (segment.compareAndSet(cell, null, task)) {
                    if (cell % STRIDE == STRIDE - 1) {
                        segment.filled = cell + 1;
                    }
                    return true;
                }
            }
        }
    }

    /** Removes a task from whichever queue has it. */
    static void remove(Task<?> task) {
        Segment segment = task.segment;
        if (segment != null) {
            segment.lazySet((int) (task.position - segment.start), REMOVED);
            task.segment = null; // whoever keeps the handle must not keep the queue
        }
    }

    /** Returns how many tasks have ever been added. */
    long added() {
        Segment last = tail.get();
        for (Segment next = last.next; next != null; next = last.next) {
            last = tail.moveTo(next);
        }
        return last.start + last.firstFree();
    }

    /** Shows at least the tasks that are here throughout the call, oldest first. */
    void forEach(Consumer<Task<?>> visitor) {
        long end = added(); // or this could chase the submitters for ever
        for (Segment segment = head; segment != null && segment.start < end; segment = segment.next) {
            for (int cell = segment.firstKept(); cell < CELLS; cell++) {
                if (segment.get(cell) instanceof Task<?> task) {
                    visitor.accept(task);
                }
            }
        }
    }

    boolean isEmpty() {
        for (Segment segment = head; segment != null; segment = segment.next) {
            for (int cell = segment.firstKept(); cell < CELLS; cell++) {
                if (segment.get(cell) instanceof Task) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Unlinks the segments that all tasks have left. They still lead on, for a thread that is passing. For the timer. */
    void trim() {
        long end = added();
        head = firstInUse(head, end);
        for (Segment kept = head, next; (next = kept.next) != null && next.start < end; kept = next) {
            next = firstInUse(next, end);
            kept.next = next;
        }
    }

    private static Segment firstInUse(Segment from, long end) {
        Segment segment = from;
        for (Segment next; segment.start < end && segment.firstKept() == CELLS && (next = segment.next) != null; ) {
            segment = next;
        }
        return segment;
    }

    /** Finds the oldest task that passes a test. A task that has failed the test must never pass it again. */
    final class Cursor {
        private final Predicate<Task<?>> test;

        // Threads may race for these. Any value that they once had stays a valid place to start from.
        private final Hint segment = new Hint(head);
        private final AtomicLong position = new AtomicLong();

        Cursor(Predicate<Task<?>> test) {
            this.test = test;
        }

        @Nullable
        Task<?> first() {
            for (Segment current = segment.get(); ; current = segment.moveTo(current)) {
                long from = position.get();
                for (long at = Math.max(from, current.start); at < current.start + CELLS; at++) {
                    Object cell = current.get((int) (at - current.start));
                    if (cell == null || (cell != REMOVED && test.test((Task<?>) cell))) {
                        if (at - from >= STRIDE) {
                            position.lazySet(at);
                        }
                        return (Task<?>) cell;
                    }
                }
                current = current.next;
                if (current == null) {
                    return null;
                }
            }
        }

        /** Counts the tasks that pass the test, up to the limit or to the first of them that still waits for a slot. */
        int countReady(long limit) {
            Task<?> first = first();
            if (first == null || first.isWaiting()) {
                return 0;
            }
            int count = 1;
            for (Segment current = segment.get(); current != null; current = current.next) {
                for (long at = Math.max(first.position + 1, current.start); at < current.start + CELLS; at++) {
                    Object cell = count < limit ? current.get((int) (at - current.start)) : null;
                    if (cell == null || (cell instanceof Task<?> task && task.isWaiting())) {
                        return count;
                    }
                    count += cell instanceof Task<?> task && test.test(task) ? 1 : 0;
                }
            }
            return count;
        }
    }

    /** A segment to start from, which only moves forward. */
    private static final class Hint {
        private final AtomicReference<Segment> segment;

        Hint(Segment first) {
            segment = new AtomicReference<>(first);
        }

        Segment get() {
            return requireNonNull(segment.get());
        }

        /** Returns that segment or a later one. A thread that has lost its core for a while could never catch up on foot. */
        Segment moveTo(Segment next) {
            Segment known = get();
            return known.start < next.start && segment.compareAndSet(known, next) ? next : get();
        }
    }

    /** A cell is null, then holds a task, then {@link #REMOVED}. */
    @SuppressWarnings("serial") // never serialized
    static final class Segment extends AtomicReferenceArray<@Nullable Object> {
        final long start;
        volatile @Nullable Segment next;

        // Lower bounds, which threads may race for.
        int filled;
        private int removed;

        Segment(long start) {
            super(CELLS);
            this.start = start;
        }

        int firstFree() {
            int cell = filled;
            while (cell < CELLS && get(cell) != null) {
                cell++;
            }
            return cell;
        }

        int firstKept() {
            int cell = removed;
            while (cell < CELLS && get(cell) == REMOVED) {
                cell++;
            }
            removed = cell;
            return cell;
        }

        Segment extend() {
            if (next == null) {
                NEXT.compareAndSet(this, null, new Segment(start + CELLS));
            }
            return requireNonNull(next);
        }
    }
}
