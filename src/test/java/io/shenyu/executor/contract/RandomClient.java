package io.shenyu.executor.contract;

import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/** One thread of {@link RandomCallsIT}. It tells the {@link Oracle} all that it does and sees. */
final class RandomClient {
    private static final int MOST_SLOTS = 12;

    private final Domain domain;
    private final Oracle oracle;
    private final ScheduledExecutorService backend;
    private final CountDownLatch endOfRound;
    private final Random random;
    private final ExecutorService view;
    private final List<Runnable> cancels = new ArrayList<>();

    RandomClient(
            Domain domain, Oracle oracle, ScheduledExecutorService backend, CountDownLatch endOfRound, Random random) {
        this.domain = domain;
        this.oracle = oracle;
        this.backend = backend;
        this.endOfRound = endOfRound;
        this.random = random;
        this.view = domain.newExecutorService();
    }

    void takeSteps(int steps) {
        for (int i = 0; i < steps; i++) {
            switch (random.nextInt(16)) {
                case 0, 1, 2, 3 -> receive(submit(), List::of);
                case 4, 5 -> receive(submitAsync(), List::of);
                case 6 -> call(false);
                case 7, 8 -> call(true);
                case 9 -> submitToView();
                case 10 -> receive(TaskHandle.all(children()), values -> values);
                case 11 -> receive(TaskHandle.firstSuccess(children()), List::of);
                case 12 -> oracle.resize(random.nextInt(1, MOST_SLOTS + 1), random.nextInt(40));
                default -> cancelOne();
            }
        }
    }

    private TaskHandle<Oracle.Task> submit() {
        boolean holds = random.nextInt(12) == 0;
        var task = newTask(random.nextBoolean(), holds);
        return watched(task, domain.submit(body(task, true), task.options));
    }

    private TaskHandle<Oracle.Task> submitAsync() {
        var task = newTask(random.nextBoolean(), false);
        long nanos = random.nextInt(500_000);
        boolean fails = random.nextInt(8) == 0;
        Callable<CompletableFuture<Oracle.Task>> start = () -> {
            task.enter();
            var stage = new CompletableFuture<Oracle.Task>();
            Callable<Boolean> reply = () -> {
                task.leave();
                return fails ? stage.completeExceptionally(new IOException()) : stage.complete(task.asValue());
            };
            var unused = backend.schedule(reply, nanos, NANOSECONDS);
            return stage;
        };
        return watched(task, domain.submitAsync(start, task.options));
    }

    /** Always with a short timeout, since tasks that hold their slots to the end of the round may have them all. */
    private void call(boolean inline) {
        var task = newTask(true, false);
        try {
            (inline ? domain.callInline(body(task, true), task.options) : domain.call(body(task, true), task.options))
                    .delivered();
            task.ended(null);
        } catch (Exception e) {
            task.ended(e);
        }
        oracle.check(!Thread.interrupted(), "a caller was left interrupted");
    }

    /** Only a task that holds its slot is cancelled: a future that is cancelled as its task ends hides the outcome. */
    private void submitToView() {
        var task = oracle.newTask(TaskOptions.defaults(), random.nextInt(4) == 0);
        Callable<Oracle.Task> body = body(task, false);
        Future<?> future;
        try {
            future = view.submit(body);
        } catch (RejectedExecutionException e) {
            task.ended(e);
            return;
        }
        task.endsWith(future);
        if (task.holds) {
            cancels.add(() -> future.cancel(true));
        }
    }

    private List<TaskHandle<Oracle.Task>> children() {
        return Stream.generate(() -> random.nextBoolean() ? submit() : submitAsync())
                .limit(random.nextInt(1, 4))
                .toList();
    }

    private void cancelOne() {
        if (!cancels.isEmpty()) {
            cancels.remove(Math.max(0, cancels.size() - 1 - random.nextInt(6))).run();
        }
    }

    private Oracle.Task newTask(boolean hurried, boolean holds) {
        var options = TaskOptions.defaults().withRetainedBytes(random.nextInt(60));
        if (hurried) {
            options = options.withTimeout(ofNanos(random.nextInt(-100_000, 4_000_000)));
        }
        switch (random.nextInt(6)) {
            case 0, 1 -> options = options.withKey("tenant" + random.nextInt(3));
            case 2, 3 -> options = options.withKey("group" + random.nextInt(2), random.nextInt(3));
            default -> {}
        }
        return oracle.newTask(options, holds);
    }

    private Callable<Oracle.Task> body(Oracle.Task task, boolean mayCancelItself) {
        int kind = random.nextInt(mayCancelItself ? 7 : 6);
        long nanos = random.nextInt(500_000);
        return () -> {
            task.enter();
            try {
                if (task.holds) {
                    endOfRound.await();
                } else {
                    behave(kind, nanos);
                }
                return task.asValue();
            } finally {
                oracle.check(
                        !Thread.currentThread().isInterrupted()
                                || TaskContext.current().isCancelled(),
                        "a task got another's interrupt");
                task.leave();
            }
        };
    }

    private static void behave(int kind, long nanos) throws IOException {
        switch (kind) {
            case 0 -> throw new IOException();
            case 1 -> LockSupport.parkNanos(nanos);
            case 2 -> {
                try (var hook = TaskContext.current().onCancel(() -> LockSupport.parkNanos(nanos / 4))) {
                    LockSupport.parkNanos(nanos);
                }
            }
            case 3 ->
                new CompletableFuture<>()
                        .completeOnTimeout("ignores interrupts", nanos, NANOSECONDS)
                        .join();
            case 6 -> TaskContext.current().cancel();
            default -> {}
        }
    }

    private TaskHandle<Oracle.Task> watched(Oracle.Task task, TaskHandle<Oracle.Task> handle) {
        var unused = handle.completion().whenComplete((value, failure) -> task.ended(failure));
        return handle;
    }

    private <T> void receive(TaskHandle<T> handle, Function<T, List<Oracle.Task>> values) {
        var unused =
                handle.completion().thenAccept(result -> values.apply(result).forEach(Oracle.Task::delivered));
        cancels.add(handle::cancel);
    }
}
