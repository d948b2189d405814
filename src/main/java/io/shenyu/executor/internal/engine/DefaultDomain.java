package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Domain;
import io.shenyu.executor.DomainStats;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.Registration;
import io.shenyu.executor.RunningTask;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.InboundDeadline;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A domain's ways in, and the parts that its tasks share. Only the two calls block, so all else suits an event loop. */
final class DefaultDomain implements Domain {
    private static final int BUSIEST_KEYS = 10;

    final Dispatcher dispatcher;
    final DeadlineTimer deadlines;
    final Workers workers;
    final Callbacks callbacks;
    final Listeners listeners;
    final LateResults lateResults;
    final ThrottledLog log;
    final Stacks stacks;
    final JdbcDrivers drivers;
    final WaitingCallers callers = new WaitingCallers(this);

    private final String name;
    private final ExecutionMode mode;
    private final Services services;
    private final Timer timer;

    /** Written under this monitor, together with the dispatcher's limits. */
    private volatile DomainSettings settings;

    private volatile Access access = Access.OPEN;

    // The tasks that a shutdown has let down.
    final AtomicInteger neverStarted = new AtomicInteger();
    final AtomicInteger cancelledRunning = new AtomicInteger();

    DefaultDomain(
            DomainSettings settings, ExecutionMode mode, Function<DefaultDomain, Workers> workers, Services services) {
        this.name = settings.name();
        this.settings = settings;
        this.mode = mode;
        this.services = services;
        this.timer = services.timer();
        this.listeners = services.listeners();
        this.drivers = services.drivers();
        this.dispatcher = new Dispatcher(settings.limits(), this::dispatchLater);
        this.deadlines = new DeadlineTimer(this, timer);
        this.callbacks = new Callbacks(services.deliveryThreads(), deadlines::retrySoon);
        this.log = new ThrottledLog(name, timer, callbacks.background);
        this.lateResults = new LateResults(name, callbacks, log);
        this.stacks = new Stacks(timer, callbacks.interrupts);
        this.workers = workers.apply(this);
    }

    // The ways in.

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submit(Callable<T> code) {
        return submit(code, TaskOptions.defaults());
    }

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submit(Callable<T> code, TaskOptions<? super T> options) {
        return submit(requireNonNull(code, "task must not be null"), options, false);
    }

    @Override
    public <T extends @Nullable Object> TaskHandle<T> submitAsync(
            Callable<? extends CompletionStage<? extends T>> start, TaskOptions<? super T> options) {
        return submit(requireNonNull(start, "start must not be null"), options, true);
    }

    private <T extends @Nullable Object> TaskHandle<T> submit(
            Callable<?> code, TaskOptions<? super T> options, boolean async) {
        Task<?> caller = CurrentTask.get();
        Throwable refusal = refuseAtOnce(code, options, caller);
        if (refusal != null) {
            return TaskFuture.refused(refusal);
        }
        TaskFuture<T> future = async ? new AsyncFuture<>(caller) : new TaskFuture<>(caller);
        var task = new Task<T>(this, options, future, null, false, timeoutOf(options, caller, false));
        future.attach(task);
        refusal = admit(task, code, async, caller);
        return refusal == null ? future : TaskFuture.refused(refusal);
    }

    @Override
    public <T extends @Nullable Object> T call(Callable<T> code, TaskOptions<? super T> options) throws Exception {
        Task<?> caller = CurrentTask.get();
        checkCall(code, options, caller);
        if (holdsSlot(caller)) {
            return code.call();
        }
        if (Thread.interrupted()) {
            throw new InterruptedException("Interrupted before a call in domain '" + name + "'");
        }
        // A park that returns at once, so that BlockHound sees every call on an event loop and not just the slow ones.
        LockSupport.unpark(Thread.currentThread());
        LockSupport.parkNanos(1);
        Task<T> task = admitCall(code, options, caller, false);
        try (Registration held = callers.enter(caller);
                Registration hook = caller == null ? null : caller.onCancel(task::cancelWithParent)) {
            callers.beforeWait(task);
            if (caller == null && !task.isCallersTurn()) {
                workers.awaitBriefly(task, task::isCallersTurn);
            }
            task.awaitTurnOrOutcome();
        }
        Ending ending = requireNonNull(task.ending());
        if (ending.aborted()) {
            task.publishOnCaller(); // so that the listeners hear of it first
        }
        return ending.get();
    }

    @Override
    public <T extends @Nullable Object> T callInline(Callable<T> code, TaskOptions<? super T> options)
            throws Exception {
        Object outer = CurrentTask.OF_THREAD.get();
        Task<?> caller = outer instanceof Task<?> task ? task : null;
        checkCall(code, options, caller);
        try (Registration held = callers.enter(caller)) {
            Task<T> task = holdsSlot(caller) ? nest(code, options, caller) : admitCall(code, options, caller, true);
            return InlineCall.run(task, code, outer);
        }
    }

    private static void checkCall(Callable<?> code, TaskOptions<?> options, @Nullable Task<?> caller) throws Exception {
        requireNonNull(code, "task must not be null");
        requireNonNull(options, "options must not be null");
        Exception stop = caller == null ? null : caller.reasonToStop();
        if (stop != null) {
            throw stop;
        }
    }

    /** Returns whether the thread is in a task of this domain, which could wait for ever for a second slot. */
    boolean holdsSlot(@Nullable Task<?> current) {
        for (Task<?> task = current; task != null; task = task.enclosing()) {
            if (equals(task.domain)) {
                return true;
            }
        }
        return false;
    }

    private <T extends @Nullable Object> Task<T> admitCall(
            Callable<T> code, TaskOptions<? super T> options, @Nullable Task<?> caller, boolean inline)
            throws Exception {
        Throwable refusal = refuseAtOnce(code, options, caller);
        if (refusal == null) {
            var task = new Task<T>(this, options, null, caller, inline, timeoutOf(options, caller, true));
            refusal = admit(task, code, false, caller);
            if (refusal == null) {
                Consumer<TaskContext> watcher = caller == null ? InboundDeadline.watcher() : null;
                if (watcher != null) {
                    watcher.accept(new CurrentTask(task));
                }
                return task;
            }
        }
        throw Ending.<Exception>rethrow(refusal);
    }

    private <T extends @Nullable Object> Task<T> nest(
            Callable<T> code, TaskOptions<? super T> options, @Nullable Task<?> caller) {
        var task = new Task<T>(this, options, null, caller, true, timeoutOf(options));
        task.prepare(code, null);
        dispatcher.admitNested(task);
        deadlines.watch(task);
        return task;
    }

    // Admission.

    /** Returns why a task is refused before anything is spent on it, or null if it is worth a try. */
    @Nullable
    Throwable refuseAtOnce(Callable<?> code, TaskOptions<?> options, @Nullable Task<?> caller) {
        requireNonNull(options, "options must not be null");
        if (!isOpenTo(caller)) {
            return refuse(Reason.CLOSED, options);
        }
        if (timeoutOf(options) == 0) {
            TaskName task = TaskName.of(options, TaskName.origin(code));
            return refuse(
                    Outcome.TIMED_OUT,
                    Timeouts.atOnce(name, task, options.timeout().orElseThrow()));
        }
        if (callbacks.isBacklogged()) {
            return refuse(Reason.CALLBACK_BACKLOG, options);
        }
        return dispatcher.isFull() && options.key().isEmpty() ? refuse(Reason.QUEUE_FULL, options) : null;
    }

    /** Queues a task and sets it going, or returns why it is refused. */
    @Nullable
    <T extends @Nullable Object> Throwable admit(
            Task<T> task, Callable<?> code, boolean async, @Nullable Task<?> caller) {
        try { // the keys, the propagators and the source of threads are foreign code
            dispatcher.identify(task);
            prepare(task, code, async);
        } catch (Throwable e) {
            return refuse(Outcome.FAILED, e);
        }
        long now = task.submittedAt();
        deadlines.keepSweeping(now);
        try {
            Reason reason = dispatcher.admit(task);
            if (reason != null) {
                fillSlots(false, Delivery.BY_CALLER, false, now); // a caller may have held one for a moment
                return refuse(reason, task.options);
            }
            if (!isOpenTo(caller)) { // read afterwards, so that a shutdown sees the task or this sees the shutdown
                task.reject(Reason.CLOSED, null, Delivery.BY_SUBMITTER);
            }
            boolean madeReady = (!task.isCallersTurn() || dispatcher.hasKeys()) && dispatcher.dispatch(task);
            deadlines.keepSweeping(now); // again, in case the sweep found the domain idle and stopped
            deadlines.watch(task);
            workers.onAdmitted(task);
            if (madeReady || !task.isInline()) {
                workers.signal(now, false);
            }
            if (task.isRefused()) {
                task.publishOnCaller();
            }
            return null;
        } catch (Throwable e) {
            task.error = e;
            deadlines.errorNoted = true;
            throw e;
        }
    }

    @SuppressWarnings("unchecked") // the way in says what the code returns
    private <T extends @Nullable Object> void prepare(Task<T> task, Callable<?> code, boolean async) {
        var call = async ? new AsyncCall<>(task, (Callable<? extends CompletionStage<? extends T>>) code) : null;
        Callable<T> own = call != null ? call : (Callable<T>) code;
        if (!task.isInline()) {
            own = workers.onSubmit(hasPropagators() ? new PropagatedCall<>(task, own, services.propagators()) : own);
        }
        task.prepare(own, call);
    }

    private long timeoutOf(TaskOptions<?> options, @Nullable Task<?> caller, boolean isCall) {
        return caller == null ? InboundDeadline.shorten(timeoutOf(options), isCall) : timeoutOf(options);
    }

    long timeoutOf(TaskOptions<?> options) {
        Duration own = options.timeout().orElse(null);
        return own == null ? dispatcher.limits().timeoutNanos() : Durations.nanos(own);
    }

    private boolean isOpenTo(@Nullable Task<?> caller) {
        Access now = access;
        return now == Access.OPEN || (now == Access.TASKS_ONLY && caller != null && CurrentTask.worksFor(services));
    }

    private Throwable refuse(Reason reason, TaskOptions<?> options) {
        return refuse(Outcome.REJECTED, rejection(reason, options));
    }

    private Throwable refuse(Outcome outcome, Throwable cause) {
        dispatcher.countRefusal(outcome);
        listeners.reportRefusal(name, outcome, cause);
        return cause;
    }

    TaskRejectedException rejection(Reason reason, TaskOptions<?> options) {
        return new TaskRejectedException(
                name, reason, dispatcher.occupancy(reason, options.retainedBytes(), List.of()));
    }

    // Keeping the slots filled.

    /**
     * Follows the release of a task.
     *
     * @param madeReady whether its slot went to a task that needs a worker
     * @param mayBlock whether its worker is about to run callbacks
     */
    void fillSlots(boolean madeReady, Delivery delivery, boolean mayBlock, long now) {
        switch (delivery) {
            case BY_SUBMITTER -> {}
            case LATER -> dispatchLaterIfNeeded();
            case ON_WORKER -> {
                dispatcher.refill();
                if (mayBlock) {
                    workers.signal(now, true);
                } else {
                    workers.signalSuccessor(now);
                }
            }
            case BY_CALLER, AFTER_REPLY -> {
                if (dispatcher.refill() || madeReady) {
                    workers.signal(now, false);
                }
            }
        }
    }

    /** Starts what is waiting only because a thread could not be started, or failed. For the timer. */
    void resume() {
        callbacks.resume();
        dispatchLaterIfNeeded();
    }

    private void dispatchLaterIfNeeded() {
        if (dispatcher.hasWork()) {
            dispatchLater();
        }
    }

    private void dispatchLater() {
        if (!callbacks.dispatches.hasWaitingJobs()) {
            callbacks.dispatches.post(this::dispatch);
        }
    }

    private void dispatch() {
        dispatcher.dispatch(null);
        workers.signal(now(), false);
    }

    // Settings.

    @Override
    public void resize(int maxConcurrency, int maxPendingTasks) {
        reconfigure(domain -> domain.maxConcurrency(maxConcurrency).maxPendingTasks(maxPendingTasks));
    }

    @Override
    public void reconfigure(Consumer<? super Builder> change) {
        reconfigure(false, requireNonNull(change, "change must not be null"));
    }

    void reconfigure(boolean anew, Consumer<? super Builder> change) {
        DomainSettings base;
        DomainSettings changed;
        do {
            base = settings;
            changed = base.revise(anew, change); // foreign code, so outside the monitor
            if (changed.mode() != base.mode() || !Objects.equals(changed.virtualThreads(), base.virtualThreads())) {
                throw new IllegalArgumentException(
                        "mode and virtualThreads of domain '" + name + "' cannot change once it is built");
            }
            dispatcher.dispatch(null); // a task that counts as active keeps its slot
        } while (!replaceSettings(base, changed));
        dispatch();
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized boolean replaceSettings(DomainSettings base, DomainSettings changed) {
        if (settings != base) {
            return false;
        }
        dispatcher.setLimits(changed.limits());
        settings = changed;
        return true;
    }

    // What shutdown does.

    /** Stops admission from outside. Unless the domain drains, it also cancels what waits for a slot. */
    void beginShutdown() {
        if (access == Access.OPEN) {
            access = Access.TASKS_ONLY;
        }
        if (!settings.drainOnShutdown()) {
            dispatcher.forEach(task -> {
                if (task.isWaiting() && task.mayBeDropped()) {
                    task.refuse(Outcome.CANCELLED, new TaskCancelledException(name, true), Delivery.LATER);
                }
            });
        }
    }

    /** Stops all admission and cancels every task: those that wait first, or they would get the others' slots. */
    void cancelAll() {
        access = Access.CLOSED;
        dispatcher.forEach(task -> {
            if (task.isWaiting()) {
                task.cancel(true, Delivery.LATER);
            }
        });
        dispatcher.forEach(task -> task.cancel(true, Delivery.LATER));
    }

    void reopen() {
        access = Access.OPEN;
    }

    /** Counts the tasks that a shutdown cancels as they run, and all that end unstarted unless their callers cancelled them. */
    void noteAbort(Task<?> task, Ending ending) {
        if (isShutDown() && !task.nested) {
            boolean byShutdown = ending.failure() instanceof TaskCancelledException cancelled && cancelled.byShutdown();
            if (task.hasStarted()) {
                cancelledRunning.addAndGet(byShutdown ? 1 : 0);
            } else if (byShutdown || (ending.outcome() != Outcome.CANCELLED && !isClosedRejection(ending))) {
                neverStarted.incrementAndGet();
            }
        }
    }

    private static boolean isClosedRejection(Ending ending) {
        return ending.failure() instanceof TaskRejectedException rejection && rejection.reason() == Reason.CLOSED;
    }

    boolean isShutDown() {
        return access != Access.OPEN;
    }

    /** Returns whether even running tasks can submit no more. */
    boolean isClosed() {
        return access == Access.CLOSED;
    }

    /** Returns whether no task is live, every outcome has been delivered, and the callbacks have returned. */
    boolean isQuiet() {
        return dispatcher.isEmpty() && callbacks.isIdle();
    }

    // What can be read.

    @Override
    public ExecutorService newExecutorService() {
        return new DomainExecutorService(this);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public ExecutionMode mode() {
        return mode;
    }

    @Override
    public DomainStats stats() {
        return dispatcher.stats();
    }

    @Override
    public int maxConcurrency() {
        return dispatcher.limits().maxConcurrency();
    }

    @Override
    public int maxPendingTasks() {
        return dispatcher.limits().maxPendingTasks();
    }

    @Override
    public long maxRetainedBytes() {
        return dispatcher.limits().maxRetainedBytes();
    }

    @Override
    public Duration taskTimeout() {
        return settings.taskTimeout();
    }

    @Override
    public List<RunningTask> runningTasks() {
        List<SeenRunning> running = new ArrayList<>();
        dispatcher.forEach(task -> SeenRunning.of(task).ifPresent(running::add));
        running.sort(Comparator.comparingLong(SeenRunning::takenAt));
        return List.copyOf(running);
    }

    List<KeyUsage> busiestKeys() {
        return dispatcher.busiestKeys(BUSIEST_KEYS).stream()
                .map(key -> new KeyUsage(key.keyText(), key.active(), key.pending(), key.bytes()))
                .toList();
    }

    DomainSettings settings() {
        return settings;
    }

    long now() {
        return timer.now();
    }

    boolean hasPropagators() {
        return !services.propagators().isEmpty();
    }

    @SuppressWarnings("ReferenceEquality")
    boolean belongsTo(Services executor) {
        return services == executor;
    }

    boolean sharesClockWith(DefaultDomain other) {
        return other.belongsTo(services);
    }

    @Override
    public String toString() {
        return "Domain[" + name + ", " + mode + ", " + stats() + "]";
    }

    /** Who may submit. */
    private enum Access {
        OPEN,
        TASKS_ONLY,
        CLOSED
    }
}
