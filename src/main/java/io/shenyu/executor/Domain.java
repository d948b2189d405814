package io.shenyu.executor;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.internal.engine.DomainSettings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A budget for the calls to one backend: slots, a FIFO queue and retained bytes. Domains share none of these, so a
 * stalled backend can exhaust only its own.
 */
public interface Domain {

    /** Returns the name, which matches {@code [a-z][a-z0-9-]{0,62}}. */
    String name();

    /** Returns the kind of thread that tasks run on, after any fallback. */
    ExecutionMode mode();

    /** Submits a task with the {@linkplain TaskOptions#defaults() default options}. */
    <T extends @Nullable Object> TaskHandle<T> submit(Callable<T> task);

    /**
     * Gives the task a slot, else a place in the queue, else rejects it. Never blocks, and never runs the task on the
     * caller. A rejection is not thrown: the handle has already failed with {@link TaskRejectedException}.
     *
     * <p>The deadline counts from this call, so it includes the wait in the queue. The task runs at most once.
     *
     * <p>In a domain with keys, one thread at a time keeps the keys' accounts, and this method never waits for it. So a
     * rejection may come just after it has returned, and the statistics count a task only once it is accepted or
     * rejected.
     */
    <T extends @Nullable Object> TaskHandle<T> submit(Callable<T> task, TaskOptions<? super T> options);

    /** Calls a task with the {@linkplain TaskOptions#defaults() default options}. */
    default <T extends @Nullable Object> T call(Callable<T> task) throws Exception {
        return call(task, TaskOptions.defaults());
    }

    /**
     * Submits the task, waits for it, and returns its result. This blocks, so it is not for event loops.
     *
     * <p>Inside another task, the call has no more time than that task, and is cancelled with it. If that task is of this
     * domain, the code runs in place as a part of it: on its thread, in its slot, and under its deadline and options.
     *
     * <p>A task that is already cancelled starts no call, unless it had committed.
     *
     * @throws InterruptedException if the caller is interrupted, which cancels the task
     * @throws Exception the task's own, or {@link TaskRejectedException}, {@link TaskTimeoutException} or {@link
     *     TaskCancelledException}
     */
    <T extends @Nullable Object> T call(Callable<T> task, TaskOptions<? super T> options) throws Exception;

    /** Runs code on the caller with the {@linkplain TaskOptions#defaults() default options}. */
    default <T extends @Nullable Object> T callInline(Callable<T> code) throws Exception {
        return callInline(code, TaskOptions.defaults());
    }

    /**
     * Waits for a slot, and runs the code on the calling thread, where it sees all of its caller's context. It is a task
     * like any other, with a deadline, hooks and an interrupt, but needs no propagator and ignores the {@link #mode()}.
     *
     * <p>This returns only when the code has stopped. If the task was cancelled or was late, it then throws, whatever the code
     * did; the code's own exception is the cause. An interrupt that the executor sent is cleared, and none arrives later.
     *
     * <p>Inside another task, the call has no more time than that task, and is cancelled with it. It needs no second slot if
     * its thread already holds one in this domain.
     *
     * <p>A value that comes too late goes to the disposer. The code cannot swallow the interrupt of an enclosing task,
     * and if that task holds its interrupt back, so does this call.
     *
     * <p>An interrupt that was pending before the executor's stays pending. One that follows it looks like code that
     * restored the flag, and is cleared with it.
     *
     * @throws InterruptedException if the caller is interrupted while it waits for a slot
     * @throws Exception the code's own, or {@link TaskRejectedException}, {@link TaskTimeoutException} or {@link
     *     TaskCancelledException}
     */
    <T extends @Nullable Object> T callInline(Callable<T> code, TaskOptions<? super T> options) throws Exception;

    /** Submits an asynchronous call with the {@linkplain TaskOptions#defaults() default options}. */
    default <T extends @Nullable Object> TaskHandle<T> submitAsync(
            Callable<? extends CompletionStage<? extends T>> start) {
        return submitAsync(start, TaskOptions.defaults());
    }

    /**
     * Submits a task that starts an asynchronous call. It runs as any task does, and may block. The call then keeps the
     * slot, the bytes and the deadline, but no thread, until its stage has ended, and ends as that stage does.
     *
     * <p>The stage is never cancelled unasked, since that seldom stops the work. A {@linkplain TaskContext#onCancel hook}
     * that {@code start} leaves open can do so: it stays in force until the stage has ended. A stage that is still pending five
     * timeouts after its task was cut off, and at least five seconds, loses its slot.
     *
     * <p>The longer of the task's and the domain's timeouts counts for that. A value that comes even later still goes
     * to the disposer.
     */
    <T extends @Nullable Object> TaskHandle<T> submitAsync(
            Callable<? extends CompletionStage<? extends T>> start, TaskOptions<? super T> options);

    /** Returns the counters. Reading them takes no lock and holds up no task. */
    DomainStats stats();

    /** Returns the number of slots. */
    int maxConcurrency();

    /** Returns how many tasks may wait for a slot. */
    int maxPendingTasks();

    /** Returns the byte budget, or {@link Long#MAX_VALUE} if there is none. */
    long maxRetainedBytes();

    /** Returns the timeout of tasks that bring none of their own. */
    Duration taskTimeout();

    /**
     * Changes settings in one step, starting from those in force. Growing starts queued tasks at once. Shrinking cancels
     * nothing: the excess drains by itself. A task that has been admitted keeps its deadline.
     *
     * @param change runs on the caller, and again if another change got in first
     * @throws IllegalArgumentException if a value is invalid, or the mode or the source of threads would change; nothing
     *     then changes
     */
    void reconfigure(Consumer<? super Builder> change);

    /** {@linkplain #reconfigure Reconfigures} the slots and the queue. */
    void resize(int maxConcurrency, int maxPendingTasks);

    /** Returns the tasks that have begun and still hold a slot, cancelled or not, oldest first. */
    List<RunningTask> runningTasks();

    /**
     * Returns a view for code that wants an {@link ExecutorService}. Shutting it down affects only its own tasks,
     * and it is shut down when the executor is.
     *
     * <p>It throws rejections. Its tasks share this domain's slots and queue, but have no deadline and are never shed,
     * because callers such as {@code CompletableFuture.supplyAsync} would wait for ever on a dropped one. For the same
     * reason its queued tasks always run during the executor's grace period; any dropped after that are logged.
     *
     * <p>Its tasks have no key, never lose their place to a key, and are exempt from {@link Builder#maxQueueWait}.
     */
    ExecutorService newExecutorService();

    /** Collects a domain's settings. Each method refuses a null or invalid value at once. */
    final class Builder {
        private final String name;
        private int maxConcurrency = 64;
        private int maxPendingTasks = 128;
        private long maxRetainedBytes = Long.MAX_VALUE;
        private int maxConcurrencyPerKey;
        private Duration taskTimeout = Duration.ofSeconds(3);
        private @Nullable Duration maxQueueWait;
        private @Nullable ExecutionMode mode;
        private @Nullable VirtualThreadSource virtualThreads;
        private boolean interruptOnCancel = true;
        private boolean shedLateTasks = true;
        private boolean drainOnShutdown = true;

        Builder(String name) {
            this.name = name;
        }

        private Builder(DomainSettings settings) {
            name = settings.name();
            maxConcurrency = settings.maxConcurrency();
            maxPendingTasks = settings.maxPendingTasks();
            maxRetainedBytes = settings.maxRetainedBytes();
            maxConcurrencyPerKey = settings.maxConcurrencyPerKey();
            taskTimeout = settings.taskTimeout();
            maxQueueWait = settings.maxQueueWait();
            mode = settings.mode();
            virtualThreads = settings.virtualThreads();
            interruptOnCancel = settings.interruptOnCancel();
            shedLateTasks = settings.shedLateTasks();
            drainOnShutdown = settings.drainOnShutdown();
        }

        /** Sets the number of slots: at least 1, by default 64. */
        public Builder maxConcurrency(int tasks) {
            DomainSettings.checkAtLeast(name, "maxConcurrency", 1, tasks);
            this.maxConcurrency = tasks;
            return this;
        }

        /** Sets how many tasks may wait for a slot: by default 128. With 0, a task that finds no slot is rejected. */
        public Builder maxPendingTasks(int tasks) {
            DomainSettings.checkAtLeast(name, "maxPendingTasks", 0, tasks);
            this.maxPendingTasks = tasks;
            return this;
        }

        /**
         * Limits the sum of the {@linkplain TaskOptions#withRetainedBytes bytes} that queued and running tasks hold: at
         * least 1. By default there is no limit.
         */
        public Builder maxRetainedBytes(long bytes) {
            DomainSettings.checkAtLeast(name, "maxRetainedBytes", 1, bytes);
            this.maxRetainedBytes = bytes;
            return this;
        }

        /**
         * Caps the slots of each {@linkplain TaskOptions#withKey key}: at least 1. By default there is no fixed cap, and
         * a key may take all slots but a reserve for the others.
         */
        public Builder maxConcurrencyPerKey(int tasks) {
            DomainSettings.checkAtLeast(name, "maxConcurrencyPerKey", 1, tasks);
            this.maxConcurrencyPerKey = tasks;
            return this;
        }

        /** Sets the time from submission to a task's deadline: positive, by default three seconds. */
        public Builder taskTimeout(Duration timeout) {
            this.taskTimeout = positive("taskTimeout", timeout);
            return this;
        }

        /**
         * Rejects a task that has waited this long for a slot: positive. By default it may wait until its deadline.
         *
         * <p>A task that has been admitted keeps the wait that it was given.
         */
        public Builder maxQueueWait(Duration wait) {
            this.maxQueueWait = positive("maxQueueWait", wait);
            return this;
        }

        /** Overrides the executor's mode. File and native I/O hold a virtual thread's carrier, so suit platform mode. */
        public Builder mode(ExecutionMode mode) {
            if (requireNonNull(mode, "mode must not be null") == ExecutionMode.PLATFORM && virtualThreads != null) {
                throw new IllegalArgumentException(
                        "mode of domain '" + name + "' cannot be PLATFORM, since it was given virtualThreads");
            }
            this.mode = mode;
            return this;
        }

        /**
         * Sets the mode to {@link ExecutionMode#VIRTUAL} and has each task's thread come from the source, which is
         * asked on the submitting thread. By default, all run on the JDK's scheduler.
         */
        public Builder virtualThreads(VirtualThreadSource source) {
            this.virtualThreads = requireNonNull(source, "virtualThreads must not be null");
            return mode(ExecutionMode.VIRTUAL);
        }

        /**
         * Sets whether a running task is interrupted when it is cancelled or times out; by default it is. Turn this off
         * where an interrupt breaks something shared, as it does a {@code FileChannel}.
         */
        public Builder interruptOnCancel(boolean interrupt) {
            this.interruptOnCancel = interrupt;
            return this;
        }

        /**
         * Sets whether an overloaded domain rejects queued tasks that have little time left, so that its slots go to
         * those that can finish. By default it does, once tasks time out after queueing. Otherwise it is strictly FIFO.
         *
         * <p>Timeouts within about a quarter of each other count as the same. Where they differ more, as inherited ones
         * do, each kind of call is judged by itself, and gives up only what leaves it as well off as under FIFO. If the
         * domain has keys as well, only tasks that are all but sure to fail are shed.
         *
         * <p>A {@code call} from inside another task counts with the shorter of its own timeout and that task's,
         * however much of it is used up.
         */
        public Builder shedLateTasks(boolean shed) {
            this.shedLateTasks = shed;
            return this;
        }

        /**
         * Sets whether queued tasks still run once the executor shuts down; by default they do, within their deadlines
         * and the grace period. Turn this off where their callers have gone by then.
         */
        public Builder drainOnShutdown(boolean drain) {
            this.drainOnShutdown = drain;
            return this;
        }

        private Duration positive(String setting, Duration value) {
            if (requireNonNull(value, setting + " must not be null").isNegative() || value.isZero()) {
                throw new IllegalArgumentException(
                        setting + " of domain '" + name + "' must be positive, but was " + value);
            }
            return value;
        }

        DomainSettings settings() {
            return new DomainSettings(
                    name,
                    maxConcurrency,
                    maxPendingTasks,
                    maxRetainedBytes,
                    maxConcurrencyPerKey,
                    taskTimeout,
                    maxQueueWait,
                    mode,
                    virtualThreads,
                    interruptOnCancel,
                    shedLateTasks,
                    drainOnShutdown,
                    Builder::revise);
        }

        private static DomainSettings revise(DomainSettings base, boolean anew, Consumer<? super Builder> change) {
            var builder = anew ? new Builder(base.name()) : new Builder(base);
            change.accept(builder);
            return builder.settings();
        }
    }
}
