package io.shenyu.executor.dubbo;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskCancelledException;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.internal.ScopedCode;
import io.shenyu.executor.internal.WrappedCode;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.dubbo.config.ReferenceConfig;
import org.jspecify.annotations.Nullable;

/**
 * Turns a Dubbo call into a task for a domain.
 *
 * <pre>{@code
 * domain.submit(DubboTask.of(reference, greeter -> greeter.greet("Ada")));
 * domain.submitAsync(DubboTask.of(reference, greeter -> greeter.greetAsync("Ada")));
 * }</pre>
 *
 * <p>Each factory copies the calling thread's attachments into the task and clears its client attachments, as a call on
 * that thread would have. The task may be submitted more than once.
 *
 * <p>The task is never interrupted, whatever its domain's setting, because an interrupt can break Dubbo until the JVM
 * restarts. Instead no attempt starts once the task is cancelled or past its deadline, and a synchronous attempt waits
 * for the lesser of its configured timeout and the time that remains. Other failures are retried as Dubbo is
 * configured to.
 *
 * <p>Give a call that returns Dubbo's future to {@code Domain.submitAsync}, and one that returns a {@code Mono} to {@code
 * BlockingTaskMono.defer}. A request cannot be recalled, so such a task keeps its slot until the reply or Dubbo's own
 * timeout, even if it is cancelled or times out before.
 *
 * <h2>Asynchronous calls</h2>
 *
 * <p>{@code GenericService.$invokeAsync} works as any other does. With {@code async=true} on the reference, make the
 * call, and then return {@code RpcContext.getServiceContext().getCompletableFuture()} from the same lambda. However
 * long Dubbo waits, the executor does not take the reply for lost.
 *
 * <h2>Timeouts and retries</h2>
 *
 * <p>Dubbo's own timeout comes from the reference, the method, a {@code timeout} attachment or an inherited countdown.
 * By default it is 1 s, or 3 s with Triple. The {@code failback} cluster goes on retrying after the task has ended,
 * unless the task was cancelled or timed out.
 *
 * <p>When the connection is down or {@code lazy}, Dubbo connects before it sends. With the {@code dubbo} protocol, a
 * call that is cut off during the connect is not sent, but keeps its slot until the connect ends. Calls to one address
 * take turns to connect, and each may take {@code connect.timeout}, by default 3 s.
 *
 * <h2>Attachments</h2>
 *
 * <p>Both client and server attachments are copied. One that is a plain map, list or set of {@code java.util} is copied
 * in turn; any other object is shared. The worker's {@code RpcContext} holds only that copy, and is cleared when the
 * lambda has returned. So read a synchronous reply's attachments inside the lambda, from
 * {@code RpcContext.getClientResponseContext()}. Other context, such as a trace, reaches the lambda and Dubbo's filters
 * through the executor's propagators.
 */
public final class DubboTask {

    /** Calls a Dubbo service. It runs in the task, where {@code RpcContext} works as usual. */
    @FunctionalInterface
    public interface Call<S, T extends @Nullable Object> {
        /** Makes the call, and returns its result or its future. */
        T invoke(S service) throws Exception;
    }

    private DubboTask() {}

    /** Returns a task that sets up the reference if it is cold, as {@link LazyReference} describes, then calls it. */
    public static <S, T extends @Nullable Object> Callable<T> of(ReferenceConfig<S> reference, Call<S, T> call) {
        return of(new ConfiguredReference<>(requireNonNull(reference, "reference must not be null")), call);
    }

    /** Returns a task that sets up the reference if it is cold, then calls it. */
    public static <S, T extends @Nullable Object> Callable<T> of(LazyReference<S> reference, Call<S, T> call) {
        requireNonNull(reference, "reference must not be null");
        requireNonNull(call, "call must not be null");
        return guarded(call, () -> {
            TaskContext task = TaskContext.current();
            S service = SetUps.serviceOf(reference, task);
            stopIfCancelled(task);
            return call.invoke(service);
        });
    }

    /** Returns a task that calls services which are set up already, such as those that Spring injects. */
    public static <T extends @Nullable Object> Callable<T> of(Callable<T> call) {
        requireNonNull(call, "call must not be null");
        return guarded(call, call);
    }

    private static <T extends @Nullable Object> Callable<T> guarded(Object usersCode, Callable<T> body) {
        return new Guarded<>(usersCode, body, Attachments.takeFromThisThread());
    }

    private static void stopIfCancelled(TaskContext task) {
        if (task.isCancelled()) {
            throw new TaskCancelledException(task.domain(), false); // an echo, which the domain does not log
        }
    }

    /** Not a record, whose {@code toString} would show the attachments, tokens and all. */
    private static final class Guarded<T extends @Nullable Object> implements ScopedCode<T>, WrappedCode {
        private final Object usersCode;
        private final Callable<T> body;
        private final Attachments attachments;

        Guarded(Object usersCode, Callable<T> body, Attachments attachments) {
            this.usersCode = usersCode;
            this.body = body;
            this.attachments = attachments;
        }

        @Override
        public T call(Consumer<? super T> beforeCleanUp) throws Exception {
            TaskContext task = TaskContext.current();
            task.disableInterrupt();
            stopIfCancelled(task);
            try (CallGuard guard = CallGuard.open(task)) {
                attachments.install();
                T result = body.call();
                beforeCleanUp.accept(result);
                return result;
            } finally {
                Attachments.clearThisThread();
            }
        }

        @Override
        public Object wrapped() {
            return usersCode;
        }
    }
}
