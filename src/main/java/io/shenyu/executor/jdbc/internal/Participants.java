package io.shenyu.executor.jdbc.internal;

import io.shenyu.executor.internal.OngoingTask;
import java.util.ArrayList;
import java.util.List;

/**
 * The tasks that have written in a transaction, and its calls that were cut off, in their order among its savepoints. So
 * a rollback to a savepoint clears the transaction of exactly what came after it.
 */
final class Participants {
    private static final Object FAILURE = new Object();

    private final List<Object> history = new ArrayList<>();

    /** Each write asks, and a loop that sets savepoints makes the history too long to search. */
    private boolean failed;

    /** What a nested task writes is also a part of the tasks around it. */
    void add(OngoingTask task) {
        if (history.contains(task)) {
            return;
        }
        List<OngoingTask> chain = new ArrayList<>();
        for (OngoingTask each = task; each != null; each = each.enclosing()) {
            chain.add(each);
        }
        history.removeIf(
                entry -> entry instanceof OngoingTask earlier && !chain.contains(earlier) && hasEndedInTime(earlier));
        chain.removeIf(history::contains);
        history.addAll(chain);
    }

    void addFailure() {
        if (!failed) {
            failed = true;
            history.add(FAILURE);
        }
    }

    /** A savepoint is the driver's object, or the name that SQL gave it. */
    void addSavepoint(Object savepoint) {
        history.add(savepoint);
    }

    void releaseSavepoint(Object savepoint) {
        int index = history.lastIndexOf(savepoint);
        if (index >= 0) {
            history.remove(index);
        }
    }

    void rollBackTo(Object savepoint) {
        int index = history.lastIndexOf(savepoint);
        if (index >= 0) {
            history.subList(index + 1, history.size()).clear();
            failed = failed && history.contains(FAILURE);
        }
    }

    void clear() {
        history.clear();
        failed = false;
    }

    boolean hasFailure() {
        return failed;
    }

    boolean isAnyAborted() {
        for (int i = 0; i < history.size(); i++) {
            if (history.get(i) instanceof OngoingTask task && task.isCancelled()) {
                return true;
            }
        }
        return hasFailure();
    }

    private static boolean hasEndedInTime(OngoingTask task) {
        return task.termination().toCompletableFuture().isDone() && !task.isCancelled();
    }
}
