package io.shenyu.executor.contract;

import io.shenyu.executor.TaskEvent.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The manual's accounting at its plainest: one list of tasks, searched and counted afresh for every question. */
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
        boolean started;
        boolean committed;
        Stage stage = Stage.WAITING;
        Outcome outcome;
    }

    final List<Entry> tasks = new ArrayList<>();
    private final long maxBytes;
    private int slots;
    private int places;
    private long now;

    AccountingModel(int slots, int places, long maxBytes) {
        this.slots = slots;
        this.places = places;
        this.maxBytes = maxBytes;
    }

    void submit(long timeout, long bytes) {
        boolean full = active() >= slots && in(Stage.WAITING).count() >= places;
        boolean fits = retainedBytes() + bytes <= maxBytes;
        var task = new Entry();
        task.timeout = timeout;
        task.deadline = now + timeout;
        task.bytes = bytes;
        tasks.add(task);
        if (timeout <= 0) {
            abort(task, Outcome.TIMED_OUT);
        } else if (full || !fits) {
            abort(task, Outcome.REJECTED);
        }
        startTasks();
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
        startTasks();
    }

    void cancel(int index) {
        abort(tasks.get(index), Outcome.CANCELLED);
    }

    void advance(long time) {
        now += time;
        tasks.stream().filter(task -> task.deadline <= now).forEach(task -> abort(task, Outcome.TIMED_OUT));
    }

    void resize(int slots, int places) {
        this.slots = slots;
        this.places = places;
        startTasks();
    }

    /** Returns the statistics in the order in which {@code DomainStats} declares them. */
    List<Long> figures() {
        return Stream.concat(
                        Stream.of(
                                active(),
                                in(Stage.WAITING).count(),
                                in(Stage.STOPPING).count(),
                                retainedBytes(),
                                (long) tasks.size()),
                        Stream.of(Outcome.values())
                                .map(outcome -> tasks.stream()
                                        .filter(task -> task.outcome == outcome)
                                        .count()))
                .toList();
    }

    private void startTasks() {
        for (Entry task : in(Stage.WAITING).limit(Math.max(0, slots - active())).toList()) {
            task.stage = Stage.RUNNING;
            task.started = true;
        }
    }

    private static void abort(Entry task, Outcome outcome) {
        if (task.outcome == null) {
            task.outcome = outcome;
            task.stage = task.stage == Stage.RUNNING ? Stage.STOPPING : Stage.GONE;
        }
    }

    private long active() {
        return in(Stage.RUNNING).count() + in(Stage.STOPPING).count();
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
