package io.shenyu.executor.contract;

import static io.shenyu.executor.contract.Outcomes.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.TaskTimeoutException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** A thread of the test's own that makes one inline call, and notes the state in which the call leaves it. */
final class InlineCaller {
    final Thread thread;
    private final CompletableFuture<Object> outcome = new CompletableFuture<>();
    private volatile boolean leftInterrupted;

    InlineCaller(ExecutionMode kind, Domain domain, Callable<?> code, TaskOptions<Object> options) {
        Runnable call = () -> {
            try {
                Object result = domain.callInline(code, options);
                leftInterrupted = Thread.interrupted();
                outcome.complete(result);
            } catch (Throwable failure) {
                leftInterrupted = Thread.interrupted();
                outcome.completeExceptionally(failure);
            }
        };
        thread = kind == ExecutionMode.VIRTUAL ? Jvm.virtualThreads().newThread(call) : new Thread(call);
        thread.setName("inline-caller");
        thread.start();
    }

    CompletableFuture<Object> outcome() {
        return outcome;
    }

    Object result() {
        return await(outcome);
    }

    /** Waits for the call to return, and gives null if it succeeded. */
    Throwable failure() {
        return await(outcome.handle((result, failure) -> failure));
    }

    boolean wasLeftInterrupted() {
        failure();
        return leftInterrupted;
    }

    /** Waits until a step inside the call is reached, which a short deadline may prevent. */
    InlineCaller reaching(CompletableFuture<?> step) {
        await(CompletableFuture.anyOf(step, outcome).exceptionally(failure -> null));
        ShortDeadline.missedIf(!step.isDone() && failure() instanceof TaskTimeoutException);
        assertThat(step).as("step of a call with the outcome %s", outcome).isDone();
        return this;
    }
}
