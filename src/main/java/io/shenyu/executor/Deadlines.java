package io.shenyu.executor;

import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the undecided task with the earliest deadline.
 *
 * <p>With one timeout, submit order is deadline order, so a cursor into {@link LiveTasks} is all that it takes. Only a
 * task that is due before an earlier submission enters the heap.
 */
@SuppressWarnings("ReferenceEquality")
final class Deadlines {
    static final int NOWHERE = -1;
    private static final int IN_ORDER = -2;
    private static final int CHILDREN = 4;

    private @Nullable Task<?> firstInOrder;
    private long lastInOrder;
    private final ArrayList<Task<?>> heap = new ArrayList<>();

    /** The deadlines in the heap, side by side, so that comparing them touches no task. */
    private long[] keys = new long[16];

    private @Nullable Task<?> earliest() {
        if (heap.isEmpty()) {
            return firstInOrder;
        }
        Task<?> top = heap.get(0);
        return firstInOrder != null && firstInOrder.deadline <= top.deadline ? firstInOrder : top;
    }

    /** Returns a task that is due, or else the earliest. The heap's last leaf comes first: removing it moves no other. */
    @Nullable
    Task<?> dueOrEarliest(long now) {
        int last = heap.size() - 1;
        return last >= 0 && keys[last] <= now ? heap.get(last) : earliest();
    }

    /** Adds the task that has just joined the end of the live list. */
    void add(Task<?> task) {
        if (task.deadline >= Durations.FOREVER) {
            return;
        }
        if (firstInOrder == null) {
            firstInOrder = task;
        } else if (task.deadline < lastInOrder) {
            if (heap.size() == keys.length) {
                keys = Arrays.copyOf(keys, 2 * keys.length);
            }
            heap.add(task);
            sift(task, heap.size() - 1);
            return;
        }
        task.deadlineIndex = IN_ORDER;
        lastInOrder = task.deadline;
    }

    /** Removes a task, before it leaves the live list. */
    void remove(Task<?> task) {
        int index = task.deadlineIndex;
        task.deadlineIndex = NOWHERE;
        if (task == firstInOrder) {
            // The cursor only moves forward, so it passes each task once.
            Task<?> next = task.next;
            while (next != null && next.deadlineIndex != IN_ORDER) {
                next = next.next;
            }
            firstInOrder = next;
        } else if (index >= 0) {
            Task<?> filler = heap.remove(heap.size() - 1);
            if (filler != task) {
                sift(filler, index);
            }
        }
    }

    /** Moves the hole at {@code index} up or down to where the task belongs, and puts the task there. */
    private void sift(Task<?> task, int index) {
        while (index > 0 && keys[(index - 1) / CHILDREN] > task.deadline) {
            index = fill(index, (index - 1) / CHILDREN);
        }
        for (int child = earliestChild(index);
                child >= 0 && keys[child] < task.deadline;
                child = earliestChild(index)) {
            index = fill(index, child);
        }
        place(task, task.deadline, index);
    }

    private int earliestChild(int parent) {
        int earliest = -1;
        for (int child = CHILDREN * parent + 1; child <= CHILDREN * (parent + 1) && child < heap.size(); child++) {
            if (earliest < 0 || keys[child] < keys[earliest]) {
                earliest = child;
            }
        }
        return earliest;
    }

    /** Fills the hole from another place, which it returns as the new hole. */
    private int fill(int hole, int from) {
        place(heap.get(from), keys[from], hole);
        return from;
    }

    private void place(Task<?> task, long key, int index) {
        heap.set(index, task);
        keys[index] = key;
        task.deadlineIndex = index;
    }
}
