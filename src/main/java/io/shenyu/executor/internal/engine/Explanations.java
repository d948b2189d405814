package io.shenyu.executor.internal.engine;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.Quoted;
import io.shenyu.executor.internal.SocketAgent;
import io.shenyu.executor.internal.VirtualThreads;
import java.util.List;

/** Logs where an aborted task is. */
final class Explanations {
    private static final String SOCKET_REMEDY =
            "It waits on a socket, which ignores the interrupt of a platform thread:"
                    + " start the JVM with -javaagent:shenyu-executor-agent.jar, close the socket in a hook"
                    + " (TaskContext.onCancel), or use a virtual thread.";

    private Explanations() {}

    /** Logs where a task that timed out is waiting. */
    static void logTimeout(Task<?> task) {
        Thread thread = task.threadInCode();
        Ending ending = requireNonNull(task.ending());
        if ((thread == null && !task.awaitsReply()) || ending.outcome() != Outcome.TIMED_OUT) {
            return;
        }
        String count = task.domain.log.claim("timeouts of running tasks");
        if (count != null) {
            String place = thread == null ? ". It was waiting for an asynchronous reply" : placeOf(task, thread);
            task.domain.log.warnLater(requireNonNull(ending.failure()).getMessage() + count + place);
        }
    }

    private static String placeOf(Task<?> task, Thread thread) {
        List<StackTraceElement> stack = List.of(thread.getStackTrace());
        // Checked afterwards, or the frames could be those of the thread's next task.
        if (task.threadInCode() == null) {
            return ". It has returned since";
        }
        Cancellation cancellation = task.cancellationIfAny();
        boolean stuck = cancellation != null && !cancellation.hasEverHadHooks() && lacksAgent(task, thread, stack);
        return (stuck ? ". " + SOCKET_REMEDY : ".") + " It was waiting" + Log.frames(stack);
    }

    private static boolean lacksAgent(Task<?> task, Thread thread, List<StackTraceElement> stack) {
        return !SocketAgent.isActive()
                && !VirtualThreads.isVirtual(thread)
                && stack.stream().anyMatch(frame -> frame.getClassName().equals("sun.nio.ch.NioSocketImpl"))
                && !task.domain.drivers.isInside(stack);
    }

    /** Logs an inline call that still holds its caller, and what would stop it. */
    static void logStuck(Task<?> task) {
        Thread thread = task.threadInCode();
        if (thread == null || task.inlineChild() != null) {
            return;
        }
        Thread.State state = thread.getState();
        List<StackTraceElement> stack = List.of(thread.getStackTrace());
        String count = task.threadInCode() == null ? null : task.domain.log.claim("inline calls that did not stop");
        if (count != null) {
            Log.warn("Task " + task.name() + " in domain '" + task.domain.name() + "' has not stopped a second after it"
                    + " was cancelled or timed out, and still holds its caller " + Quoted.text(thread.getName()) + count
                    + ". " + remedy(task, thread, state, stack)
                    + " Domain.call would free the caller whatever the code does."
                    + " It is" + Log.frames(stack));
        }
    }

    private static String remedy(Task<?> task, Thread thread, Thread.State state, List<StackTraceElement> stack) {
        if (task.domain.drivers.isInside(stack)) {
            return JdbcDrivers.isGuarded(stack)
                    ? "It is in a guarded JDBC call that has not ended yet, so look at the database and the network."
                    : "It is in a JDBC driver: wrap the pool in GuardedDataSource.of(..) to stop the query.";
        }
        if (lacksAgent(task, thread, stack)) {
            return SOCKET_REMEDY;
        }
        if (state == Thread.State.BLOCKED) {
            return "It waits to enter a monitor, which nothing interrupts: use Lock.lockInterruptibly() instead.";
        }
        return "No interrupt has stopped it: add a hook (TaskContext.onCancel), or check TaskContext.isCancelled().";
    }
}
