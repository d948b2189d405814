package io.shenyu.executor.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Judges a domain by what its tasks and their callers see. It reads the statistics only to check them. */
final class Oracle {
    private final Domain domain;
    private final int slotsPerKey;
    private final Set<String> faults = ConcurrentHashMap.newKeySet();
    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();

    /** Guarded by itself. An asynchronous call is in here until just before its stage ends. */
    private final List<Task> running = new ArrayList<>();

    /** Each number of slots is added before it takes force. */
    private final List<Integer> slots = new CopyOnWriteArrayList<>();

    private volatile int lastFinishedResize;

    /** With no slots per key, keys have their fair shares. */
    Oracle(Domain domain, int slotsPerKey) {
        this.domain = domain;
        this.slotsPerKey = slotsPerKey;
        slots.add(domain.maxConcurrency());
    }

    /** Call it just before the submission. A task that holds keeps its slot until it is interrupted or the round ends. */
    Task newTask(TaskOptions<Object> options, boolean holds) {
        var task = new Task(options, holds);
        tasks.add(task);
        return task;
    }

    synchronized void resize(int maxConcurrency, int maxPendingTasks) {
        slots.add(maxConcurrency);
        domain.resize(maxConcurrency, maxPendingTasks);
        lastFinishedResize = slots.size() - 1;
    }

    void check(boolean condition, String fault) {
        if (!condition) {
            faults.add(fault);
        }
    }

    void assertNoFault() {
        assertThat(faults).isEmpty();
    }

    /** Comes true once the clients have stopped, and only the tasks that hold their slots still run. */
    void assertNobodyWaitsBesideASlot() {
        List<Task> holders = runningNow();
        List<Task> waiting = tasks.stream()
                .filter(task -> task.starts.get() == 0 && task.outcome() == null)
                .toList();
        int free = slots.get(lastFinishedResize) - holders.size();
        assertThat(holders).allMatch(task -> task.holds && task.outcome() == null, "holds its slot");
        assertThat(waiting)
                .as("waiting beside %d free slots and %s", free, holders)
                .noneMatch(task -> task.mayStartBeside(holders, free));
        assertStatistics(holders, waiting);
    }

    /** Comes true once every task has ended. */
    void assertAllAccountedFor() {
        assertThat(tasks)
                .filteredOn(task -> task.outcome() == null)
                .as("tasks with no outcome")
                .isEmpty();
        assertThat(runningNow()).isEmpty();
        assertStatistics(List.of(), List.of());
        assertThat(tasks)
                .filteredOn(task ->
                        task.future == null && task.deliveries.get() + task.disposals.get() != (task.returned ? 1 : 0))
                .as("values not delivered or disposed of exactly once")
                .isEmpty();
        assertThat(tasks)
                .filteredOn(task -> task.neverRan && task.starts.get() > 0)
                .as("said never to have run")
                .isEmpty();
        assertThat(tasks)
                .filteredOn(task -> task.outcome() == Outcome.SUCCEEDED && !task.returned)
                .isEmpty();
    }

    private void assertStatistics(List<Task> active, List<Task> pending) {
        long bytes = bytesOf(active) + bytesOf(pending);
        List<Long> expected =
                new ArrayList<>(List.of((long) active.size(), (long) pending.size(), 0L, bytes, (long) tasks.size()));
        for (Outcome outcome : Outcome.values()) {
            expected.add(
                    tasks.stream().filter(task -> task.outcome() == outcome).count());
        }
        assertThat(Outcomes.figures(domain.stats())).as("%s", domain.stats()).isEqualTo(expected);
    }

    private List<Task> runningNow() {
        synchronized (running) {
            return List.copyOf(running);
        }
    }

    private static long bytesOf(List<Task> some) {
        return some.stream().mapToLong(task -> task.options.retainedBytes()).sum();
    }

    /** One submission, which is also the value that its code returns. */
    final class Task {
        final TaskOptions<Task> options;
        final boolean holds;
        /** The group, if the task has one. */
        private final Object key;

        private final int firstResizeInForce = lastFinishedResize;
        private final AtomicInteger starts = new AtomicInteger();
        private final AtomicInteger deliveries = new AtomicInteger();
        private final AtomicInteger disposals = new AtomicInteger();
        private volatile boolean returned;
        private volatile boolean neverRan;
        private volatile Outcome outcome;
        private volatile Future<?> future;

        private Task(TaskOptions<Object> options, boolean holds) {
            this.options = options.withDisposer(value -> value.disposals.incrementAndGet());
            this.holds = holds;
            this.key = options.group().or(options::key).orElse(null);
        }

        /** Whichever running task got its slot last did so since this one was submitted, under a limit of that time. */
        void enter() {
            check(starts.incrementAndGet() == 1, "a task ran twice");
            synchronized (running) {
                running.add(this);
                int limit = slots.stream()
                        .skip(firstResizeInForce)
                        .max(Integer::compare)
                        .orElseThrow();
                check(running.size() <= limit, "more tasks ran than there were slots");
                check(key == null || slotsPerKey == 0 || sameKey(running) <= slotsPerKey, "a key exceeded its cap");
                check(bytesOf(running) <= domain.maxRetainedBytes(), "running tasks exceeded the bytes");
            }
        }

        void leave() {
            synchronized (running) {
                running.remove(this);
            }
        }

        Task asValue() {
            returned = true;
            return this;
        }

        void delivered() {
            deliveries.incrementAndGet();
        }

        /** Takes null for a success. */
        void ended(Throwable failure) {
            Outcome seen = Outcomes.outcomeOf(failure);
            check(seen != Outcome.FAILED || failure instanceof IOException, "a task failed with " + failure);
            neverRan =
                    seen == Outcome.REJECTED || (failure instanceof TaskTimeoutException timeout && !timeout.started());
            outcome = seen;
        }

        /** For a view's task, which has no callback and no disposer. */
        void endsWith(Future<?> future) {
            this.future = future;
        }

        private Outcome outcome() {
            if (outcome == null && future != null && future.isDone()) {
                Throwable failure = catchThrowable(future::get);
                ended(failure instanceof ExecutionException ? failure.getCause() : failure);
            }
            return outcome;
        }

        /** A key may grow while it holds less than three times what is free: in the domain, or in its group's part. */
        private boolean mayStartBeside(List<Task> holders, int free) {
            if (key == null) {
                return free > 0;
            }
            long held = sameKey(holders);
            long room = 0;
            while (room < free && held + room < (slotsPerKey > 0 ? slotsPerKey : 3 * (free - room))) {
                room++;
            }
            List<Task> twins = holders.stream()
                    .filter(task -> task.options.key().equals(options.key()))
                    .toList();
            return options.group().isEmpty() ? room > 0 : sameKey(twins) < 3 * room;
        }

        private long sameKey(List<Task> some) {
            return some.stream().filter(task -> key.equals(task.key)).count();
        }

        @Override
        public String toString() {
            return "%s of %s: %d starts, %d deliveries, %d disposals"
                    .formatted(outcome, key, starts.get(), deliveries.get(), disposals.get());
        }
    }
}
