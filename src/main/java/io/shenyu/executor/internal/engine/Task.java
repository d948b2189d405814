package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.Registration;
import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskRejectedException.Reason;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.StackRoom;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.engine.Callbacks.Delivery;
import io.shenyu.executor.internal.engine.State.Phase;
import io.shenyu.executor.internal.shedding.Sample;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One call in a domain, from its submission until its outcome has been delivered.
 *
 * <h2>One state</h2>
 *
 * Each arrow is one compare-and-set of the {@link State}:
 *
 * <pre>
 * from                to         when                                          on thread
 * WAITING             READY      the dispatcher grants it a slot               any
 * READY               CLAIMED    a worker picks it                             a worker, or its starter
 * CLAIMED             PREPARING  it begins, and there are propagators          its own
 * CLAIMED, PREPARING  RUNNING    its code is about to begin, in time           its own
 * READY               RUNNING    the same, for an inline call                  its caller
 * RUNNING             RUNNING    it or a child is allowed to commit            any
 * RUNNING             RUNNING    an adapter moves its deadline                 any
 * PREPARING, RUNNING  ended      its code or its stage ends in time            its own, or the reply's
 * any but ended       aborted    a cancel, its deadline, a late rejection      any
 * </pre>
 *
 * <h2>After the decision</h2>
 *
 * The winner {@linkplain #settle settles} the task: the dispatcher releases what it holds, and the outcome is delivered to
 * the listeners and then to the {@link Receiver}, or to a caller that waits. But a task that was aborted on its thread keeps
 * its slot. Its {@link Cancellation} runs its hooks and interrupts it, and the thread releases it once it has
 * {@linkplain #stop stopped}. A task that is both released and delivered leaves the domain's queue.
 *
 * <h2>Errors</h2>
 *
 * A thread that runs out of stack or memory half way through can make no call, so it only notes the error in the task. The
 * timer's sweep finds the task in the queue and {@linkplain #recover recovers} it.
 */
final class Task<T extends @Nullable Object> extends QueueEntry {
    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<Task, State> STATE =
            AtomicReferenceFieldUpdater.newUpdater(Task.class, State.class, "state");

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<Task, @Nullable Thread> THREAD =
            AtomicReferenceFieldUpdater.newUpdater(Task.class, Thread.class, "thread");

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<Task, @Nullable Cancellation> CANCELLATION =
            AtomicReferenceFieldUpdater.newUpdater(Task.class, Cancellation.class, "cancellation");

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<Task, @Nullable CompletableFuture> TERMINATION =
            AtomicReferenceFieldUpdater.newUpdater(Task.class, CompletableFuture.class, "termination");

    /** Tasks that wait for each other form a cycle. */
    private static final int MOST_WAITERS = 128;

    /** How often an interrupted caller looks whether another thread has decided on its task. */
    private static final long VERDICT_NANOS = 100_000;

    final DefaultDomain domain;
    final TaskOptions<? super T> options;

    /** Null if a caller waits for the task instead. */
    private final @Nullable Receiver receiver;

    /** The task that this is a call of, if any. */
    private final @Nullable Task<?> parent;

    private final boolean inline;
    private final long submittedAt;

    @SuppressWarnings("NullAway.Init") // set through its updater
    private volatile State state;

    /** A new one is published by the change of state that follows it. */
    private long timeout;

    /** Published by the change of state that follows it. */
    private long takenAt;

    /** Null once nothing of it will run. */
    private @Nullable Callable<? extends T> code;

    private @Nullable AsyncCall<T> asyncCall;

    /** The thread that has begun on the task, for as long as the task holds it. */
    private volatile @Nullable Thread thread;

    /** Whether that thread is in a propagator or has left the code. It must not be interrupted there. */
    volatile boolean outsideCode;

    /** The inline call that the code is making. */
    private volatile @Nullable Task<?> inlineChild;

    /** Whether work may go on that no guard sees, so that nobody can tell what it stores. */
    private volatile boolean hasUnseenWork;

    /** Whether what it may have stored counts for the tasks that it waits for too. */
    volatile boolean sharesCommitted;

    private volatile @Nullable Thread parkedCaller;
    private volatile boolean answered;
    private volatile boolean delivered;
    private volatile boolean terminated;

    // Each is null until it is needed.
    private volatile @Nullable Cancellation cancellation;
    private volatile @Nullable CompletableFuture<Void> termination;
    private @Nullable Object identity;

    /** What a thread failed with before it was done with this task. */
    volatile @Nullable Throwable error;

    /** Whether it was that thread's job to release the task. Written before the error. */
    boolean orphaned;

    /**
     * Creates a task for a receiver, or with none, for the current thread to wait for or to run.
     *
     * @param parent its caller, whose deadline limits it
     */
    Task(
            DefaultDomain domain,
            TaskOptions<? super T> options,
            @Nullable Receiver receiver,
            @Nullable Task<?> parent,
            boolean inline,
            long timeout) {
        this.domain = domain;
        this.options = options;
        this.receiver = receiver;
        this.parent = parent;
        this.inline = inline;
        this.submittedAt = domain.now();
        if (parent == null || parent.timeout == Durations.FOREVER) {
            this.timeout = timeout;
        } else {
            long parentsNow = parent.domain.sharesClockWith(domain) ? submittedAt : parent.domain.now();
            this.timeout = Math.min(timeout, Math.max(1, parent.deadline() - parentsNow));
        }
        STATE.lazySet(this, State.WAITING);
    }

    /** Gives the task its code, before it is admitted. */
    void prepare(Callable<? extends T> wrappedCode, @Nullable AsyncCall<T> call) {
        code = wrappedCode;
        asyncCall = call;
    }

    // Getting a slot and a thread.

    /** For the submitter, while no other thread knows of the task. */
    void setReadyBeforeAdmission(boolean ready) {
        STATE.lazySet(this, ready ? State.READY : State.WAITING);
    }

    boolean grantSlot() {
        if (!STATE.compareAndSet(this, State.WAITING, State.READY)) {
            return false;
        }
        DeadlineTimer deadlines = domain.deadlines;
        try {
            if (inline) {
                wakeCaller();
            }
        } catch (Throwable e) {
            error = e;
            deadlines.errorNoted = true;
        }
        return true;
    }

    /** Makes the current thread the only one that may {@link #begin} this task, or hand it to another. */
    boolean claim() {
        return STATE.compareAndSet(this, State.READY, State.CLAIMED);
    }

    /** Takes a ready task on, unless it is too late for that. */
    boolean begin(long now) {
        if (!expireIfDue(now) && domain.dispatcher.isTooLate(this, now)) {
            reject(Reason.TOO_LATE, null, Delivery.LATER);
        }
        boolean preparing = !inline && domain.hasPropagators();
        if (preparing) {
            outsideCode = true;
        }
        THREAD.lazySet(this, Thread.currentThread());
        takenAt = now;
        return STATE.compareAndSet(
                this, inline ? State.READY : State.CLAIMED, preparing ? State.PREPARING : State.RUNNING);
    }

    /** Lets a task whose propagators have set up enter its own code, unless it has been aborted meanwhile. */
    boolean enterCode() {
        expireIfDue(domain.now());
        outsideCode = false;
        for (State seen = state; seen.ending() == null; seen = state) {
            State running = seen.commits() == null ? State.RUNNING : new State(Phase.RUNNING, seen.commits(), null);
            if (STATE.compareAndSet(this, seen, running)) {
                return true;
            }
        }
        leaveCode();
        return false;
    }

    /** Ends the time in which the thread may be interrupted, and clears its flag. A caller keeps one that is not ours. */
    void leaveCode() {
        outsideCode = true;
        Cancellation current = cancellation; // read afterwards, so that an interrupter sees the flag or is seen
        if (current != null) {
            current.interruption.takeBack();
        }
        if (!inline) {
            Thread.interrupted();
        }
    }

    /** Lets the worker and the code of an asynchronous call go. The task keeps its slot. */
    void leaveThread() {
        leaveCode();
        thread = null;
        code = null;
    }

    // Ending by itself.

    /** Ends the task as its code or its stage did. Returns false if it has been aborted, and must {@link #stop}. */
    boolean finish(@Nullable Object value, @Nullable Throwable thrown, Delivery delivery, long now) {
        Outcome outcome = thrown == null ? Outcome.SUCCEEDED : Outcome.FAILED;
        while (!expireIfDue(now)) { // a deadline holds even if the timer is late
            State seen = state;
            Throwable failure = thrown == null || seen.commits() == null ? thrown : AfterCommit.failure(this, thrown);
            if (end(seen, outcome, value, failure, false, delivery, now)) {
                return true;
            }
        }
        return false;
    }

    /** Releases a task that was aborted on its thread, once its result is disposed of and its hooks have run. May block. */
    void stop(@Nullable Object value, @Nullable Throwable thrown) {
        Cancellation stopping = cancellation();
        domain.lateResults.dispose(options, value);
        if (thrown != null && !inline && !stopping.interruption.isEchoedBy(thrown)) {
            domain.lateResults.logFailure(name(), thrown);
        }
        stopping.awaitHooks();
        long now = domain.now();
        Ending ending = requireNonNull(ending());
        release(ending, inline ? Delivery.BY_CALLER : Delivery.ON_WORKER, now);
        TaskReport report = ending.report();
        if (report == null) {
            terminate();
        } else {
            post(domain.callbacks.terminations, () -> {
                report.reportStopped(thrown, now);
                terminate();
            });
        }
    }

    /** Gives a running task another timeout, which the inline calls inside it inherit. Returns false if it is aborted. */
    boolean retime(long wanted) {
        expireIfDue(domain.now());
        for (State seen = state; seen.ending() == null && seen.isTaken(); seen = state) {
            timeout = Math.min(wanted, Durations.FOREVER);
            // An equal state, but not the same: whoever has judged by the old timeout loses the race.
            if (STATE.compareAndSet(this, seen, new State(seen.phase(), seen.commits(), null))) {
                domain.deadlines.watch(this);
                Task<?> child = inlineChild;
                if (child != null && child.domain.sharesClockWith(domain)) {
                    child.retime(Math.min(child.domain.timeoutOf(child.options), deadline() - child.submittedAt));
                }
                return true;
            }
        }
        return !state.isAborted();
    }

    // Being aborted.

    /** Cancels the task, unless its outcome is decided. */
    boolean cancel(boolean byShutdown, Delivery delivery) {
        for (State seen = state; seen.ending() == null; seen = state) {
            var cancelled = new TaskCancelledException(domain.name(), byShutdown, mayHaveStored(seen));
            if (abort(seen, Outcome.CANCELLED, null, cancelled, delivery)) {
                return true;
            }
        }
        return false;
    }

    /** The same, with what its future is to be completed with. */
    boolean cancelWith(@Nullable Object value, @Nullable Throwable failure) {
        return abort(Outcome.CANCELLED, value, failure, Delivery.BY_CALLER);
    }

    /** Passes on the abort of a task that waits for this one. If they share a deadline, both time out. */
    void cancelWithParent() {
        if (!expireIfDue(domain.now())) {
            cancel(false, Delivery.LATER);
        }
    }

    /** Aborts the task if it has waited too long or its deadline has passed, and returns whether it is aborted. */
    boolean expireIfDue(long now) {
        if (now - submittedAt >= maxQueueWait() && isWaiting()) {
            refuse(Outcome.REJECTED, Timeouts.outwaited(domain.name(), maxQueueWait()), Delivery.LATER);
        }
        return timeOutIfDue(now);
    }

    boolean timeOutIfDue(long now) {
        State seen = state;
        for (; seen.ending() == null && deadline(seen) <= now; seen = state) {
            boolean started = seen.phase() == Phase.RUNNING;
            abort(seen, Outcome.TIMED_OUT, null, Timeouts.of(this, started, mayHaveStored(seen), now), Delivery.LATER);
        }
        return seen.isAborted();
    }

    /** Rejects a task that is in the queue, unless a thread has taken it on. */
    void reject(Reason reason, @Nullable Throwable cause, Delivery delivery) {
        Throwable rejection = domain.rejection(reason, options);
        for (State seen = state; seen.ending() == null && !seen.isTaken(); seen = state) {
            abort(seen, Outcome.REJECTED, null, cause == null ? rejection : withCause(rejection, cause), delivery);
        }
    }

    private static Throwable withCause(Throwable ours, Throwable cause) {
        return ours.getCause() == null ? ours.initCause(cause) : ours;
    }

    /** Ends a task that is still waiting for a slot. */
    void refuse(Outcome outcome, Throwable failure, Delivery delivery) {
        abort(State.WAITING, outcome, null, failure, delivery);
    }

    private boolean abort(Outcome outcome, @Nullable Object value, @Nullable Throwable failure, Delivery delivery) {
        for (State seen = state; seen.ending() == null; seen = state) {
            if (abort(seen, outcome, value, failure, delivery)) {
                return true;
            }
        }
        return false;
    }

    private boolean abort(
            State seen, Outcome outcome, @Nullable Object value, @Nullable Throwable failure, Delivery delivery) {
        return end(seen, outcome, value, failure, true, delivery, domain.now());
    }

    // The decision, and what follows it.

    private boolean end(
            State seen,
            Outcome outcome,
            @Nullable Object value,
            @Nullable Throwable failure,
            boolean aborted,
            Delivery delivery,
            long now) {
        TaskReport report = domain.listeners.prepareReport(this, seen, outcome, failure, aborted, now);
        var ending = new Ending(outcome, value, failure, aborted, now, report);
        boolean keepsSlot = aborted && seen.isTaken();
        DeadlineTimer deadlines = domain.deadlines;
        if (seen.ending() != null
                || !STATE.compareAndSet(this, seen, new State(seen.phase(), seen.commits(), ending))) {
            return false;
        }
        try {
            settle(ending, keepsSlot, delivery);
        } catch (Throwable e) {
            orphaned |= !keepsSlot;
            error = e;
            deadlines.errorNoted = true;
        }
        return true;
    }

    private void settle(Ending ending, boolean keepsSlot, Delivery delivery) {
        domain.callers.noteEnding(this, ending);
        if (keepsSlot) {
            domain.dispatcher.countAbort(this, ending.outcome());
            cancellation().advance(ending.time());
        } else {
            release(ending, delivery, ending.time());
            terminated = true;
        }
        if (ending.aborted()) {
            domain.noteAbort(this, ending);
        }
        deliver(ending, delivery);
    }

    private void release(Ending ending, Delivery delivery, long now) {
        boolean madeReady = domain.dispatcher.release(this, ending.outcome(), now);
        code = null;
        asyncCall = null;
        THREAD.lazySet(this, null);
        if (cancellation != null) {
            cancellation = null;
        }
        domain.fillSlots(madeReady, delivery, delivery == Delivery.ON_WORKER && runsForeignCode(ending), now);
    }

    private boolean runsForeignCode(Ending ending) {
        return ending.report() != null || (receiver != null && receiver.hasCallbacks());
    }

    private void deliver(Ending ending, Delivery delivery) {
        switch (delivery) {
            case BY_SUBMITTER -> {}
            case BY_CALLER -> publishOnCaller();
            case ON_WORKER -> {
                if (!runsForeignCode(ending)) {
                    publish();
                } else if (!domain.callbacks.tryOnWorker(this)) {
                    deliver(ending, Delivery.LATER);
                }
            }
            case AFTER_REPLY, LATER -> {
                if (receiver == null && ending.report() == null) {
                    publish();
                } else {
                    post(domain.callbacks.completions, this::publish);
                    answer(); // a caller is free at the deadline even if all delivery threads are blocked
                    if (receiver != null && ending.report() == null) {
                        receiver.onPosted();
                    }
                }
            }
        }
    }

    /** Delivers the outcome on a thread that may be inside a task of its own. */
    void publishOnCaller() {
        if (runsForeignCode(requireNonNull(ending()))) {
            Interruption.shield(this::publish);
        } else {
            publish();
        }
    }

    /** Tells the listeners and the receiver. Any thread that knows the outcome may, and each is told once. */
    void publish() {
        Ending ending = requireNonNull(ending());
        if (ending.report() != null) {
            ending.report().reportCompletion();
        }
        if (receiver == null) {
            answer();
        } else {
            if (termination != null) {
                receiver.beforeCallbacks(this::signalTermination);
            }
            receiver.receive(ending);
        }
        delivered = true;
        leaveIfDone();
    }

    private void terminate() {
        terminated = true;
        leaveIfDone();
    }

    /** Delivery and termination may come in either order. Each is noted before the other is read. */
    private void leaveIfDone() {
        signalTermination();
        if (terminated && delivered) {
            TaskQueue.remove(this);
        }
    }

    /** The completion comes first, unless that would mean waiting for other tasks' callbacks. */
    private void signalTermination() {
        CompletableFuture<Void> awaited = termination;
        if (awaited != null
                && terminated
                && !awaited.isDone()
                && (isComplete() || domain.callbacks.completions.isSaturated())) {
            domain.callbacks.terminations.post(() -> awaited.complete(null));
        }
    }

    private boolean isComplete() {
        return receiver == null ? answered : receiver.isDone();
    }

    CompletionStage<Void> termination() {
        if (termination == null && TERMINATION.compareAndSet(this, null, new CompletableFuture<>())) {
            if (terminated && isComplete()) {
                requireNonNull(termination).complete(null);
            } else if (receiver != null && ending() != null) { // it may be on its way, and have seen no request
                receiver.beforeCallbacks(this::signalTermination);
                signalTermination();
            }
        }
        return requireNonNull(termination).minimalCompletionStage();
    }

    // A caller that waits.

    private void answer() {
        if (receiver == null) {
            answered = true;
            wakeCaller();
        }
    }

    private void wakeCaller() {
        Thread caller = parkedCaller;
        if (caller != null) {
            StackRoom.require();
            LockSupport.unpark(caller);
        }
    }

    /** Parks the caller until the task is settled or, if it is the caller's to run, ready. An interrupt cancels it. */
    void awaitTurnOrOutcome() throws InterruptedException {
        boolean interrupted = false;
        while (!isCallersTurn()) {
            parkedCaller = Thread.currentThread();
            if (!isCallersTurn() && !interrupted) {
                LockSupport.park(this);
            }
            parkedCaller = null;
            interrupted |= Thread.interrupted();
            boolean judged = seen || !inline || !domain.dispatcher.hasKeys(); // else it may not have to wait at all
            if (interrupted && judged && !isCallersTurn() && cancel(false, Delivery.BY_CALLER)) {
                throw new InterruptedException("Interrupted during a call in domain '" + domain.name() + "'");
            } else if (interrupted && !isCallersTurn()) {
                LockSupport.parkNanos(this, VERDICT_NANOS);
            }
        }
        if (interrupted) { // its turn or its outcome came first
            Thread.currentThread().interrupt();
        }
    }

    /** Parks the caller for at most so long, if the task has no slot yet. */
    void parkWhileWaiting(long nanos) {
        parkedCaller = Thread.currentThread();
        if (isWaiting()) {
            LockSupport.parkNanos(this, nanos);
        }
        parkedCaller = null;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isCallersTurn() {
        return answered || (inline && state == State.READY);
    }

    // Errors.

    /** Runs a step of this task on another thread. */
    void post(CallbackExecutor executor, Runnable step) {
        DeadlineTimer deadlines = domain.deadlines;
        executor.post(() -> {
            try {
                step.run();
            } catch (Throwable e) {
                error = e;
                deadlines.errorNoted = true;
            }
        });
    }

    /** Fails a task that a thread left half done, and takes the steps that it may have missed. For the timer. */
    void recover(Throwable cause, long now) {
        abort(Outcome.FAILED, null, cause, Delivery.LATER);
        Ending ending = requireNonNull(ending());
        if (orphaned) {
            release(ending, Delivery.LATER, now);
        } else if (!released && isAbortedOnThread()) {
            domain.dispatcher.countAbort(this, ending.outcome());
            cancellation().restart(now);
        }
        if (released) {
            terminate();
        }
        deliver(ending, Delivery.LATER);
    }

    // Commits.

    /** Changes what the task's commits have earned, unless it is aborted. A task that has ended agrees to anything. */
    boolean recordCommit(UnaryOperator<Commits> change) {
        for (State seen = state; seen.ending() == null; seen = state) {
            Commits changed = change.apply(seen.commits() == null ? Commits.WRITTEN : seen.commits());
            if (changed.equals(seen.commits())
                    || STATE.compareAndSet(this, seen, new State(seen.phase(), changed, null))) {
                return true;
            }
        }
        return !state.isAborted();
    }

    /** Ends the protection of one commit. */
    void closeCommit() {
        long now = domain.now();
        for (State seen = state; seen.commits() != null; seen = state) {
            if (seen.isAborted() && isStopDue(now)) {
                return;
            }
            Commits closed = seen.commits().withOneClosed(submittedAt, timeout, seen.isAborted(), now);
            if (STATE.compareAndSet(this, seen, new State(seen.phase(), closed, seen.ending()))) {
                break;
            }
        }
        domain.deadlines.watch(this); // it is due earlier now
    }

    /** Returns the tasks whose code is waiting for this one. */
    List<Task<?>> waitingParents() {
        return parent != null ? List.of(parent) : receiver != null ? receiver.waitingParents() : List.of();
    }

    /** Has a task that begins to wait for this one share in what it has committed. */
    void shareCommitsWith(Task<?> waiter) {
        Commits commits = state.commits();
        if (commits != null) {
            new CurrentTask(waiter).commit(commits.explicit() ? Commits::withExplicit : UnaryOperator.identity());
        }
        if (hasUnseenWork || asyncCall != null) {
            waiter.noteUnseenWork();
        }
    }

    void noteUnseenWork() {
        hasUnseenWork = true;
    }

    private boolean mayHaveStored(State seen) {
        boolean startsCall = asyncCall != null && seen.phase() == Phase.RUNNING; // before it can note that itself
        return seen.commits() != null || startsCall || hasUnseenWork || isPartOfWhatMayHaveStored();
    }

    private boolean isPartOfWhatMayHaveStored() {
        List<Task<?>> waiters = waitingParents();
        for (int i = 0; i < MOST_WAITERS && !waiters.isEmpty(); i++) {
            Task<?> waiter = waiters.get(0);
            if (waiter.sharesCommitted && (waiter.state.commits() != null || waiter.hasUnseenWork)) {
                return true;
            }
            waiters = waiter.waitingParents();
        }
        return false;
    }

    // Stopping.

    /** Returns when the hooks and the interrupt are due. A commit holds back those of a cancel. */
    long stopTime() {
        State seen = state;
        Ending ending = seen.ending();
        if (ending == null || !ending.aborted()) {
            return Timer.NEVER;
        }
        if (seen.commits() == null || ending.outcome() != Outcome.CANCELLED) {
            return ending.time();
        }
        long allowed = timeout == Durations.FOREVER ? domain.dispatcher.limits().timeoutNanos() : timeout;
        return seen.commits().stopTime(ending.time(), deadline(seen), allowed);
    }

    boolean isStopDue(long now) {
        State seen = state;
        return seen.isAborted() && (seen.commits() == null || stopTime() <= Math.max(now, domain.now()));
    }

    /** Returns why a call of this task's must not start, or null if it may. A protected commit may finish its work. */
    @Nullable
    Exception reasonToStop() {
        long now = domain.now();
        if (!expireIfDue(now) || !isStopDue(now)) {
            return null;
        }
        State seen = state;
        return requireNonNull(seen.ending()).outcome() == Outcome.TIMED_OUT
                ? Timeouts.of(this, true, mayHaveStored(seen), now)
                : new TaskCancelledException(domain.name(), false, mayHaveStored(seen));
    }

    Registration onCancel(AutoCloseable hook) {
        Ending ending = ending();
        return ending != null && !ending.aborted() ? () -> {} : cancellation().addHook(hook);
    }

    Cancellation cancellation() {
        Cancellation current = cancellation;
        if (current != null) {
            return current;
        }
        var made = new Cancellation(this);
        return CANCELLATION.compareAndSet(this, null, made) ? made : cancellation();
    }

    @Nullable
    Cancellation cancellationIfAny() {
        return cancellation;
    }

    /** Notes that the code makes an inline call, or with null, that this has returned. */
    void setInlineChild(@Nullable Task<?> child) {
        inlineChild = child;
    }

    @Nullable
    Task<?> inlineChild() {
        return inlineChild;
    }

    // What the timer does.

    /** Returns when the timer must next look at the task. */
    long dueAt() {
        State seen = state;
        if (seen.ending() != null) {
            Cancellation current = cancellation;
            return current == null || released || !seen.isAborted() ? Timer.NEVER : current.dueAt();
        }
        long deadline = timeout == Durations.FOREVER ? Timer.NEVER : deadline(seen);
        return seen.phase() == Phase.WAITING && maxQueueWait() < timeout ? submittedAt + maxQueueWait() : deadline;
    }

    void onDue(long now) {
        if (ending() == null) {
            expireIfDue(now);
        } else if (dueAt() <= now) {
            cancellation().advance(now);
        }
    }

    // What can be read.

    @SuppressWarnings("ReferenceEquality")
    boolean isWaiting() {
        return state == State.WAITING;
    }

    /** Returns whether a worker is still to come for the task, now or once it has a slot. */
    @SuppressWarnings("ReferenceEquality")
    boolean needsWorker() {
        State seen = state;
        return !inline && (seen == State.WAITING || seen == State.READY);
    }

    boolean hadSlot() {
        return state.phase() != Phase.WAITING;
    }

    boolean wasTaken() {
        return state.isTaken();
    }

    boolean hasStarted() {
        return state.phase() == Phase.RUNNING;
    }

    /** Returns whether the domain has turned the task down after all. */
    boolean isRefused() {
        Ending ending = ending();
        return ending != null && ending.aborted() && !wasTaken() && released;
    }

    boolean isAbortedOnThread() {
        State seen = state;
        return seen.isAborted() && seen.isTaken();
    }

    @Nullable
    Ending ending() {
        return state.ending();
    }

    long deadline() {
        return deadline(state);
    }

    private long deadline(State seen) {
        return seen.commits() == null ? submittedAt + timeout : seen.commits().deadline(submittedAt, timeout);
    }

    long submittedAt() {
        return submittedAt;
    }

    long takenAt() {
        return takenAt;
    }

    long timeout() {
        return timeout;
    }

    /** Returns whether its parent or a remote caller cut its time. One with the same timeout takes only a little. */
    boolean inheritsDeadline() {
        return timeout < 0.9 * (double) domain.timeoutOf(options);
    }

    long retainedBytes() {
        return options.retainedBytes();
    }

    boolean isInline() {
        return inline;
    }

    /** Returns the task that this one shares its thread with, and runs inside. */
    @Nullable
    Task<?> enclosing() {
        return inline ? parent : null;
    }

    @Nullable
    Receiver receiver() {
        return receiver;
    }

    /** A view's callers would wait for ever on a task that was dropped from the queue. */
    boolean mayBeDropped() {
        return !(receiver instanceof ViewTask);
    }

    @Nullable
    Callable<? extends T> code() {
        return code;
    }

    @Nullable
    AsyncCall<T> asyncCall() {
        return asyncCall;
    }

    /** Returns whether the task has begun an asynchronous call, and has no thread any more. */
    boolean awaitsReply() {
        return asyncCall != null && thread == null && wasTaken();
    }

    /** Returns the thread, if it is in the task's own code. */
    @Nullable
    Thread threadInCode() {
        return outsideCode ? null : thread;
    }

    /** Returns the thread that keeps this task in its slot: its own, or that of a hook which its own waits for. */
    @Nullable
    Thread holder() {
        Cancellation current = cancellation;
        Thread hook = current == null ? null : current.awaitedThread();
        return hook == null ? thread : hook;
    }

    /** Returns an object that stands for the task and keeps nothing alive. For its own thread. */
    Object identity() {
        if (identity == null) {
            identity = new Object();
        }
        return identity;
    }

    TaskName name() {
        AsyncCall<T> call = asyncCall;
        return TaskName.of(options, call != null ? call.origin : TaskName.origin(code));
    }

    /** Returns the timeout before a parent used up part of it. */
    private long fullTimeout() {
        return parent == null ? timeout : Math.max(timeout, Math.min(domain.timeoutOf(options), parent.fullTimeout()));
    }

    Sample sample(long now) {
        State seen = state;
        Ending ending = seen.ending();
        Share own = share;
        return new Sample(
                submittedAt,
                timeout,
                fullTimeout(),
                keys.hash(),
                own == null ? 0 : own.tasks(),
                ofQuietKey,
                seen.isTaken(),
                takenAt,
                ending == null ? now : ending.time(),
                seen.isAborted(),
                ending != null && ending.outcome() == Outcome.SUCCEEDED);
    }
}
