package io.shenyu.executor.dubbo;

import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.AwaitedReplies;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.dubbo.rpc.AppResponse;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.support.RpcUtils;
import org.jspecify.annotations.Nullable;

/** Tells our Dubbo extensions which invocations belong to a task, and how much time that task has left. */
final class CallGuard implements AutoCloseable {
    private static final ThreadLocal<@Nullable CallGuard> CURRENT = new ThreadLocal<>();

    private final @Nullable CallGuard outer = CURRENT.get();
    private final TaskContext task;
    private volatile boolean closed;

    private CallGuard(TaskContext task) {
        this.task = task;
    }

    static CallGuard open(TaskContext task) {
        var guard = new CallGuard(task);
        CURRENT.set(guard);
        return guard;
    }

    /** Returns the invocation's guard, if it has one. The invocation keeps it, for attempts made on other threads. */
    static @Nullable CallGuard attachTo(Invocation invocation) {
        if (invocation.get(CallGuard.class) instanceof CallGuard attached) {
            return attached;
        }
        CallGuard current = CURRENT.get();
        if (current != null) {
            invocation.put(CallGuard.class, current);
        }
        return current;
    }

    /** Returns whether the invocation belongs to a task that was cancelled or has no time left. */
    static boolean forbids(Invocation invocation) {
        return invocation.get(CallGuard.class) instanceof CallGuard guard && guard.millisLeft() == 0;
    }

    /** Returns the answer to an attempt that is not sent. Dubbo would log and retry an exception that is not the result. */
    static AppResponse unsent(Invocation invocation) {
        var answer = new AppResponse(invocation);
        answer.setException(
                new RpcException(
                        RpcException.TIMEOUT_TERMINATE,
                        "This attempt to call " + RpcUtils.getMethodName(invocation)
                                + " was not sent, since its task was cancelled or timed out. An earlier attempt may have been"));
        return answer;
    }

    /**
     * Returns how long an attempt may wait for its reply, or 0 if none may start. Rounds up, so that a shortened attempt
     * cannot time out just before the deadline and be retried.
     */
    long millisLeft() {
        if (task.isCancelled()) {
            return 0;
        }
        if (closed) {
            return Long.MAX_VALUE; // the failback cluster retries after the task has ended
        }
        return TimeUnit.MILLISECONDS.convert(task.remaining()) + 1;
    }

    /** Keeps the task in its slot until this reply, even if its code wraps the future in a {@code Mono} that is disposed of. */
    void awaitWithTask(CompletableFuture<?> reply) {
        AwaitedReplies.add(task, reply);
    }

    @Override
    public void close() {
        closed = true;
        CURRENT.set(outer);
    }
}
