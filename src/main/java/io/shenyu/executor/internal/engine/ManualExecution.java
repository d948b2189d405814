package io.shenyu.executor.internal.engine;

import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.ManualTimer;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs an engine for a test: each submitter waits for its task, and time moves by hand. Hooks, interrupts and late callbacks keep their
 * real threads, since they may not run on a task's own, and each step of the clock waits for them.
 */
public final class ManualExecution extends ExecutorThreads {
    /** A test may have blocked a hook or a callback on purpose. */
    private static final long PATIENCE_NANOS = 1_000_000_000;

    private static final long POLL_NANOS = 20_000;
    private static final long SHUTDOWN_STEP_NANOS = 100_000_000;

    private final ManualTimer clock = new ManualTimer();
    private final List<DefaultDomain> domains = new ArrayList<>();
    private final Deque<Fault> faults = new ConcurrentLinkedDeque<>();
    private volatile boolean blocked;

    /** Prepares to run one engine. */
    public ManualExecution() {}

    /** Builds that engine. */
    public Engine start(ExecutorSettings settings) {
        return Engine.start(settings, this);
    }

    /** Moves the clock on, and returns once all that fell due has happened. */
    public void advance(long nanos) {
        long end = Math.min(Durations.FOREVER, clock.now() + nanos);
        do {
            awaitCallbacks();
        } while (clock.ringNext(end));
    }

    /** Has the domain's new tasks time out as if they had queued until their deadline. A view's have none. */
    public Registration timeOut(String domain) {
        return inject(domain, task -> {
            if (task.mayBeDropped()) {
                task.timeOutIfDue(task.deadline());
            }
        });
    }

    /** Has the domain reject its new tasks as if it were full. */
    public Registration reject(String domain) {
        return inject(domain, task -> task.reject(Reason.QUEUE_FULL, null, Delivery.BY_CALLER));
    }

    private Registration inject(String domain, Consumer<Task<?>> ending) {
        var fault = new Fault(domain, ending);
        faults.addFirst(fault);
        return () -> faults.remove(fault);
    }

    void failIfWanted(Task<?> task) {
        faults.stream()
                .filter(fault -> fault.domain.equals(task.domain.name()))
                .findFirst()
                .ifPresent(fault -> fault.ending.accept(task));
    }

    /** Once it has waited in vain, it does not wait again for the same job. */
    void awaitCallbacks() {
        pollUntil(this::areCallbacksIdle, blocked ? 0 : PATIENCE_NANOS);
        blocked = !areCallbacksIdle();
    }

    private boolean areCallbacksIdle() {
        return domains.stream().allMatch(domain -> domain.callbacks.isIdle());
    }

    /** Keeps an interrupt, which a task may have been sent as it moved the clock. */
    private static void pollUntil(BooleanSupplier condition, long timeoutNanos) {
        boolean interrupted = false;
        for (long start = System.nanoTime(); !condition.getAsBoolean() && System.nanoTime() - start < timeoutNanos; ) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(POLL_NANOS);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    Timer timer() {
        return clock;
    }

    @Override
    Function<DefaultDomain, Workers> newWorkers(DomainSettings settings, ExecutionMode mode) {
        return domain -> {
            domains.add(domain);
            return new AwaitedWorkers(domain, this);
        };
    }

    @Override
    void startTimer() {}

    /** Nobody else would move the clock through the grace period. */
    @Override
    void seeThrough(CompletableFuture<?> shutdown) {
        while (!shutdown.isDone()) {
            advance(SHUTDOWN_STEP_NANOS);
            pollUntil(shutdown::isDone, SHUTDOWN_STEP_NANOS / 1_000);
        }
    }

    private record Fault(String domain, Consumer<Task<?>> ending) {}
}
