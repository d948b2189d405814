package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Registration;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.OngoingTask;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A task as its own code sees it, and which task each thread is in. */
record CurrentTask(Task<?> task) implements OngoingTask {
    // Sockets and drivers take milliseconds as an int, and read zero as no timeout.
    private static final long SHORTEST_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(Integer.MAX_VALUE);

    /** The task whose code the thread is in. Between tasks a worker has its {@link Workers} here. */
    static final ThreadLocal<@Nullable Object> OF_THREAD = new ThreadLocal<>();

    static @Nullable Task<?> get() {
        return OF_THREAD.get() instanceof Task<?> task ? task : null;
    }

    /** Returns whether the current thread works for the executor, in a task or in its callbacks. */
    static boolean worksFor(Services executor) {
        for (Task<?> task = get(); task != null; task = task.enclosing()) {
            if (task.domain.belongsTo(executor)) {
                return true;
            }
        }
        return OF_THREAD.get() instanceof Workers workers && workers.domain.belongsTo(executor);
    }

    @Override
    public String domain() {
        return task.domain.name();
    }

    @Override
    public Duration remaining() {
        return Duration.ofNanos(Math.max(SHORTEST_NANOS, Math.min(LONGEST_NANOS, task.deadline() - task.domain.now())));
    }

    @Override
    public boolean isCancelled() {
        return task.expireIfDue(task.domain.now());
    }

    @Override
    public boolean isStopping() {
        long now = task.domain.now();
        return task.expireIfDue(now) && task.isStopDue(now);
    }

    @Override
    public boolean isStopDue() {
        return task.isStopDue(0);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean isCurrent() {
        return OF_THREAD.get() == task;
    }

    @Override
    public boolean isInterruptDeferred() {
        for (Task<?> each = task; each != null; each = each.enclosing()) {
            Cancellation cancellation = each.cancellationIfAny();
            if (cancellation != null && cancellation.interruption.isDeferred()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public @Nullable OngoingTask enclosing() {
        Task<?> enclosing = task.enclosing();
        return enclosing == null ? null : new CurrentTask(enclosing);
    }

    @Override
    public @Nullable Registration pauseDeadline() {
        long pausedAt = task.domain.now();
        long timeout = task.timeout();
        return task.retime(Durations.FOREVER) ? () -> task.retime(timeout + (task.domain.now() - pausedAt)) : null;
    }

    @Override
    public boolean dropInboundDeadline() {
        return task.retime(task.domain.timeoutOf(task.options));
    }

    @Override
    public void shareCommitted() {
        task.sharesCommitted = true;
    }

    @Override
    public void cancel() {
        task.cancel(false, Delivery.BY_CALLER);
    }

    @Override
    public boolean tryCommit() {
        return commit(Commits::withExplicit);
    }

    @Override
    public boolean tryWrite() {
        return commit(UnaryOperator.identity());
    }

    @Override
    public @Nullable Registration beginCommit() {
        Queue<Task<?>> protectedTasks = new ConcurrentLinkedQueue<>();
        Registration end = () -> {
            for (Task<?> each; (each = protectedTasks.poll()) != null; ) {
                each.closeCommit();
            }
        };
        if (commit(task, Commits::withOneMoreOpen, protectedTasks::add)) {
            return end;
        }
        end.close();
        return null;
    }

    boolean commit(UnaryOperator<Commits> change) {
        return commit(task, change, each -> {});
    }

    /** The tasks that wait for this one go first, so that none of them can say that nothing was stored. */
    private static boolean commit(Task<?> task, UnaryOperator<Commits> change, Consumer<Task<?>> changed) {
        if (task.expireIfDue(task.domain.now())) {
            return false;
        }
        List<Task<?>> parents = task.waitingParents();
        if (!commitAll(task, parents, change, changed) || !task.recordCommit(change)) {
            return false;
        }
        changed.accept(task);
        // One that has begun to wait meanwhile may have looked for a commit too early.
        List<Task<?>> now = task.waitingParents();
        return now.equals(parents) || commitAll(task, now, change, changed);
    }

    private static boolean commitAll(
            Task<?> child, List<Task<?>> parents, UnaryOperator<Commits> change, Consumer<Task<?>> changed) {
        for (Task<?> parent : parents) {
            if (!commit(parent, change, changed)) {
                child.cancelWithParent();
                return false;
            }
        }
        return true;
    }

    @Override
    public void disableInterrupt() {
        Task<?> innermost = innermost("disableInterrupt()");
        task.cancellation().interruption.disable();
        innermost.cancellation().interruption.takeBack();
    }

    @Override
    public Registration deferInterrupt() {
        return innermost("deferInterrupt()").cancellation().interruption.defer();
    }

    @Override
    public Registration onCancel(AutoCloseable hook) {
        return task.onCancel(requireNonNull(hook, "hook must not be null"));
    }

    @Override
    public boolean isInline() {
        return task.isInline();
    }

    @Override
    public boolean isAsynchronous() {
        return task.asyncCall() != null;
    }

    @Override
    public boolean isInterruptInForce() {
        Cancellation cancellation = task.cancellationIfAny();
        return cancellation != null && cancellation.interruption.isInForce();
    }

    @Override
    public CompletionStage<Void> termination() {
        return task.termination();
    }

    @Override
    public void runDisposer(Runnable disposer) {
        task.domain.callbacks.hooks.post(disposer);
    }

    /** Returns this task, or the inline call inside it that the thread is in. That is who interrupts the thread. */
    private Task<?> innermost(String method) {
        Task<?> innermost = get();
        for (Task<?> own = innermost; own != null; own = own.enclosing()) {
            if (own.equals(task)) {
                return requireNonNull(innermost);
            }
        }
        throw new IllegalStateException(method + " must be called by the task itself, on its own thread");
    }
}
