package io.shenyu.executor.internal.engine;

import io.shenyu.executor.Registration;
import io.shenyu.executor.internal.CancellationEcho;
import io.shenyu.executor.internal.GuardedBy;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.SocketAgent;
import io.shenyu.executor.internal.VirtualThreads;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedByInterruptException;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a task's one interrupt, and keeps it inside the task's own code and out of places where it would do harm.
 *
 * <p>It is sent under this monitor, and only while the thread is in the code. A thread that leaves the code passes through
 * the monitor, so an interrupt that is under way lands first. Neither the timer nor an event loop ever comes here.
 *
 * <p>Where inline calls are nested, the innermost one interrupts the thread, unless an enclosing task holds its own back.
 */
final class Interruption {
    /** Causes can form a cycle. */
    static final int MOST_CAUSES = 32;

    private static final long FIRST_RETRY_NANOS = 10_000_000;
    private static final long LONGEST_RETRY_NANOS = 80_000_000;

    private final Task<?> task;
    private final Cancellation cancellation;

    // Written under this monitor. A nested call reads them without.
    private volatile boolean disabled;
    private volatile int deferrals;

    @GuardedBy("this")
    private boolean due;

    @GuardedBy("this")
    private boolean sent;

    /** Whether the thread's flag was clear when the interrupt came, and so is ours to clear again. */
    @GuardedBy("this")
    private boolean ownsFlag;

    private volatile long retryNanos = FIRST_RETRY_NANOS;
    private volatile long lastTriedAt;

    Interruption(Task<?> task, Cancellation cancellation) {
        this.task = task;
        this.cancellation = cancellation;
    }

    /** Runs foreign code with the flag clear. If the caller is a task, its interrupt waits, or that code could swallow it. */
    static void shield(Runnable foreignCode) {
        Task<?> caller = CurrentTask.get();
        try (Registration deferral =
                caller == null ? null : caller.cancellation().interruption.defer()) {
            boolean interrupted = Thread.interrupted();
            try {
                foreignCode.run();
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    /** Interrupts the task as soon as that is safe. May block, for it can close a channel. */
    void send() {
        Thread thread = target();
        if (thread == null) {
            return;
        }
        long readAfter = Math.max(lastTriedAt, task.stopTime());
        // A thread that interrupts itself is in our code, though the frames below may be a pool's.
        if (mustWait(task.domain.stacks.of(thread, readAfter), !thread.equals(Thread.currentThread()))) {
            long delay = retryNanos;
            retryNanos = Math.min(2 * delay, LONGEST_RETRY_NANOS);
            lastTriedAt = task.domain.now();
            cancellation.retryInterruptAt(lastTriedAt + delay);
            return;
        }
        try {
            synchronized (this) {
                if (target() != null) {
                    sent = true;
                    ownsFlag |= !thread.isInterrupted();
                    thread.interrupt();
                    // A wait that began since the stack was read may be a driver's.
                    SocketAgent.closeAwaitedSocket(
                            thread,
                            waited -> task.domain.now() - waited < readAfter || !mustWait(stackOf(thread), true));
                }
            }
        } catch (Throwable e) {
            Log.warn("Closing a channel to interrupt a task in domain '" + task.domain.name() + "' failed", e);
        }
    }

    /** Sends the interrupt once more if it is due, on the task's own thread. */
    void sendAgainIfDue() {
        synchronized (this) {
            if (!due) {
                return;
            }
            sent = false;
        }
        send();
    }

    private synchronized @Nullable Thread target() {
        due = true;
        return isHeldBack() || sent || task.inlineChild() != null ? null : task.threadInCode();
    }

    private boolean isHeldBack() {
        for (Task<?> each = task; each != null; each = each.enclosing()) {
            Cancellation own = each.equals(task) ? cancellation : each.cancellationIfAny();
            if (!each.domain.settings().interruptOnCancel()
                    || (own != null && (own.interruption.disabled || own.interruption.deferrals > 0))) {
                return true;
            }
        }
        return false;
    }

    /** A thread can carry the interrupt into a place where it would not have been sent. For the task's thread. */
    boolean isInForce() {
        synchronized (this) {
            if (!sent || isHeldBack()) {
                return false;
            }
        }
        return !mustWait(stackOf(Thread.currentThread()), true);
    }

    private static List<StackTraceElement> stackOf(Thread thread) {
        return List.of(thread.getStackTrace());
    }

    /**
     * An interrupt can fail a class initialiser, which breaks the class for good. In a JDBC driver it can close an embedded
     * database's file, or the socket, so that the driver drops its connection while the server works on.
     */
    private boolean mustWait(List<StackTraceElement> stack, boolean mayBeInDriver) {
        DefaultDomain domain = task.domain;
        if (mayBeInDriver && domain.drivers.isInside(stack)) {
            if (!cancellation.hasEverHadHooks() && !JdbcDrivers.isGuarded(stack) && domain.drivers.isFirstAdvice()) {
                domain.log.warnLater("Task " + task.name() + " in domain '" + domain.name()
                        + "' was cut off inside a JDBC driver, and keeps its slot and connection until the query ends."
                        + " Wrap the pool in GuardedDataSource.of(..) to stop the query too. This is logged once.");
            }
            return true;
        }
        for (StackTraceElement frame : stack) {
            if (frame.getMethodName().equals("<clinit>") || isLease(frame)) {
                return true;
            }
        }
        return false;
    }

    /** HttpClient 5 loses a connection that its pool hands to a thread which has just been interrupted. */
    private static boolean isLease(StackTraceElement frame) {
        return frame.getMethodName().equals("acquireEndpoint")
                && frame.getClassName().endsWith(".client5.http.impl.classic.InternalExecRuntime");
    }

    /** Waits for an interrupt that is under way, and clears ours if it is still pending. For the task's thread. */
    synchronized void takeBack() {
        if (ownsFlag) {
            Thread.interrupted();
            ownsFlag = false;
        }
    }

    /** Holds the interrupt back until the result is closed, and takes back one that has arrived. For the task's thread. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // under the monitor
    Registration defer() {
        var deferral = new Deferral();
        synchronized (this) {
            if (ownsFlag && Thread.interrupted()) {
                sent = false;
                ownsFlag = false;
            }
            deferrals++;
        }
        return deferral;
    }

    boolean isDeferred() {
        return deferrals > 0;
    }

    /** Spares the task its interrupt for good, and clears one that has arrived. For the task's thread. */
    synchronized void disable() {
        disabled = true;
        takeBack();
    }

    /** Returns whether a late failure says no more than that this interrupt arrived, or that a child or a call was cancelled. */
    boolean isEchoedBy(Throwable failure) {
        boolean interrupted;
        synchronized (this) {
            interrupted = sent;
        }
        Throwable cause = failure;
        try {
            for (int i = 0; cause != null && i < MOST_CAUSES && cause.getSuppressed().length == 0; i++) {
                if (cause instanceof CancellationException
                        || cause instanceof CancellationEcho
                        || (interrupted && comesFromInterrupt(cause))) {
                    return true;
                }
                cause = cause.getCause();
            }
        } catch (Throwable brokenException) {
            // Then it is certainly worth logging.
        }
        return false;
    }

    private static boolean comesFromInterrupt(Throwable failure) {
        return failure instanceof InterruptedException
                || failure instanceof ClosedByInterruptException
                || (failure instanceof InterruptedIOException && !(failure instanceof SocketTimeoutException))
                || (failure.getClass() == SocketException.class
                        && (SocketAgent.isActive() || VirtualThreads.isVirtual(Thread.currentThread())));
    }

    private final class Deferral implements Registration {
        private boolean closed;

        @Override
        @SuppressWarnings("NonAtomicVolatileUpdate") // under the monitor
        public void close() {
            boolean missed;
            synchronized (Interruption.this) {
                missed = !closed && --deferrals == 0 && due;
                closed = true;
            }
            if (missed) {
                send();
            }
        }
    }
}
