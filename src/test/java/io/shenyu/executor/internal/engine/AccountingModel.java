package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskEvent.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The contract's accounting at its plainest: one list of tasks, searched and counted afresh for every question. */
final class AccountingModel {
    enum Stage {
        WAITING,
        RUNNING,
        STOPPING,
        GONE
    }

    static final class Entry {
        long timeout;
        long deadline;
        long bytes;
        boolean committed;
        Stage stage = Stage.WAITING;
        Outcome outcome;
    }

    final List<Entry> tasks = new ArrayList<>();
    private final long maxBytes;
    private int slots;
    private int places;
    private boolean closed;

    AccountingModel(int slots, int places, long maxBytes) {
        this.slots = slots;
        this.places = places;
        this.maxBytes = maxBytes;
    }

    void submit(long now, long timeout, long bytes) {
        boolean full = active() >= slots && live() - active() >= places;
        boolean fits = retainedBytes() + bytes <= maxBytes;
        var task = new Entry();
        task.timeout = timeout;
        task.deadline = now + timeout;
        task.bytes = bytes;
        tasks.add(task);
        if (!closed && timeout <= 0) {
            cutOff(task, Outcome.TIMED_OUT);
        } else if (closed || full || !fits) {
            cutOff(task, Outcome.REJECTED);
        }
    }

    /** Returns the index of the task that a worker gets, or -1. */
    int take() {
        Optional<Entry> task = in(Stage.WAITING).findFirst().filter(first -> onWorkers() < slots);
        task.ifPresent(taken -> taken.stage = Stage.RUNNING);
        return task.map(tasks::indexOf).orElse(-1);
    }

    boolean commit(int index) {
        Entry task = tasks.get(index);
        if (task.outcome == null && !task.committed) {
            task.committed = true;
            task.deadline += task.timeout;
        }
        return task.outcome == null;
    }

    void end(int index, Outcome outcome) {
        Entry task = tasks.get(index);
        task.outcome = task.outcome == null ? outcome : task.outcome;
        task.stage = Stage.GONE;
    }

    void cancel(int index) {
        cutOff(tasks.get(index), Outcome.CANCELLED);
    }

    void advanceTo(long now) {
        tasks.stream().filter(task -> task.deadline <= now).forEach(task -> cutOff(task, Outcome.TIMED_OUT));
    }

    void resize(int slots, int places) {
        this.slots = slots;
        this.places = places;
    }

    void close(boolean drain) {
        closed = true;
        if (!drain) {
            in(Stage.WAITING).skip(active() - onWorkers()).toList().forEach(task -> cutOff(task, Outcome.CANCELLED));
        }
    }

    /** As {@link Rig#figures}. */
    List<Long> figures() {
        Stream<Long> outcomes = Stream.of(Outcome.values())
                .map(outcome ->
                        tasks.stream().filter(task -> task.outcome == outcome).count());
        return Stream.concat(
                        Stream.of(
                                active(), live() - active(), in(Stage.STOPPING).count(), retainedBytes(), (long)
                                        tasks.size()),
                        outcomes)
                .toList();
    }

    private static void cutOff(Entry task, Outcome outcome) {
        if (task.outcome == null) {
            task.outcome = outcome;
            task.stage = task.stage == Stage.RUNNING ? Stage.STOPPING : Stage.GONE;
        }
    }

    private long onWorkers() {
        return in(Stage.RUNNING).count() + in(Stage.STOPPING).count();
    }

    private long live() {
        return onWorkers() + in(Stage.WAITING).count();
    }

    /** A waiting task counts as active if there is a slot for it. */
    private long active() {
        return Math.max(onWorkers(), Math.min(live(), slots));
    }

    private long retainedBytes() {
        return tasks.stream()
                .filter(task -> task.stage != Stage.GONE)
                .mapToLong(task -> task.bytes)
                .sum();
    }

    private Stream<Entry> in(Stage stage) {
        return tasks.stream().filter(task -> task.stage == stage);
    }
}
