package io.shenyu.executor;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A domain's unterminated tasks in submit order, linked through the tasks themselves so that each operation takes
 * constant time and allocates nothing. Tasks get slots and workers in that same order, so two cursors divide the list:
 *
 * <pre>
 * first ... assigned, running or stopping ... firstUntaken ... ready ... firstQueued ... queued ... last
 * </pre>
 */
@SuppressWarnings("ReferenceEquality")
final class LiveTasks {
    private @Nullable Task<?> first;
    private @Nullable Task<?> firstUntaken;
    private @Nullable Task<?> firstQueued;
    private @Nullable Task<?> last;

    @Nullable
    Task<?> firstUntaken() {
        return firstUntaken;
    }

    @Nullable
    Task<?> firstQueued() {
        return firstQueued;
    }

    @Nullable
    Task<?> lastUnqueued() {
        return firstQueued == null ? last : firstQueued.previous;
    }

    void addQueued(Task<?> task) {
        task.previous = last;
        if (last == null) {
            first = task;
        } else {
            last.next = task;
        }
        last = task;
        if (firstUntaken == null) {
            firstUntaken = task;
        }
        if (firstQueued == null) {
            firstQueued = task;
        }
    }

    void markReady(Task<?> firstQueued) {
        this.firstQueued = firstQueued.next;
    }

    void markTaken(Task<?> firstUntaken) {
        this.firstUntaken = firstUntaken.next;
    }

    void remove(Task<?> task) {
        Task<?> previous = task.previous;
        Task<?> next = task.next;
        if (firstUntaken == task) {
            firstUntaken = next;
        }
        if (firstQueued == task) {
            firstQueued = next;
        }
        if (previous == null) {
            first = next;
        } else {
            previous.next = next;
        }
        if (next == null) {
            last = previous;
        } else {
            next.previous = previous;
        }
        task.previous = null;
        task.next = null;
    }

    /** Returns the tasks that have a worker, oldest first. */
    List<Task<?>> taken() {
        List<Task<?>> tasks = new ArrayList<>();
        for (Task<?> task = first; task != null && task != firstUntaken; task = task.next) {
            tasks.add(task);
        }
        return tasks;
    }

    /** Returns all tasks, newest first: cancelling in that order hands no slot to a task that is about to go too. */
    List<Task<?>> newestFirst() {
        List<Task<?>> tasks = new ArrayList<>();
        for (Task<?> task = last; task != null; task = task.previous) {
            tasks.add(task);
        }
        return tasks;
    }
}
