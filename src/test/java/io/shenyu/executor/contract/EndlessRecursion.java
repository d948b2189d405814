package io.shenyu.executor.contract;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskContext;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A recursion that calls the library at each level, until the stack overflows. */
final class EndlessRecursion extends ChildProgram {

    enum AtEachLevel {
        SUBMIT,
        SUBMIT_AND_CANCEL,
        COMBINE_AND_CANCEL,
        REGISTER_AND_CLOSE_A_HOOK
    }

    private static final int ROUNDS = 3;

    /** Ends a task whose {@code cancel} overflowed. */
    private static final TaskOptions<Object> SOON = withinMillis(100);

    private final ReturnedHandles returned = new ReturnedHandles();

    /**
     * Whether the recursion goes on when a call of the library overflows. Without that, only the deepest point of the
     * call overflows; with it, each point does in turn.
     */
    private boolean persistent;

    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) {
        var step = AtEachLevel.valueOf(arguments.get(0));
        for (int round = 1; round <= 2 * ROUNDS; round++) {
            persistent = round > ROUNDS;
            String when = "after overflow " + round + (persistent ? ", of a recursion that persists" : "");
            expect("the recursion returns " + when);
            switch (step) {
                case SUBMIT -> overflow(() -> submit(executor.domain("db")));
                case SUBMIT_AND_CANCEL -> overflow(() -> submitAndCancel(executor.domain("db")));
                case COMBINE_AND_CANCEL -> overflow(() -> combineAndCancel(executor.domain("db")));
                case REGISTER_AND_CLOSE_A_HOOK -> overflowInATask(executor.domain("db"), when);
            }
            returned.awaitAll(when);
        }
    }

    private void submit(Domain domain) {
        var handle = domain.submit(() -> "quick");
        returned.handles[returned.count++] = handle;
    }

    private void submitAndCancel(Domain domain) {
        var handle = domain.submit(BLOCK, SOON);
        returned.handles[returned.count++] = handle;
        handle.cancel();
    }

    private void combineAndCancel(Domain domain) {
        var handle = TaskHandle.all(List.of(domain.submit(BLOCK, SOON)));
        returned.handles[returned.count++] = handle;
        handle.cancel();
    }

    private void overflowInATask(Domain domain, String when) {
        var recovered = new CompletableFuture<Void>();
        var hookRan = new CompletableFuture<Void>();
        var handle = domain.submit(() -> {
            var context = TaskContext.current();
            overflow(() -> context.onCancel(() -> {}).close());
            context.onCancel(() -> hookRan.complete(null));
            recovered.complete(null);
            return BLOCK.call();
        });
        returned.handles[returned.count++] = handle;
        CompletableFuture.anyOf(recovered, handle.completion().toCompletableFuture())
                .join();

        expect("cancelling the task runs its last hook " + when);
        handle.cancel();
        hookRan.join();
    }

    private void overflow(Runnable step) {
        try {
            recurse(step);
        } catch (StackOverflowError expected) {
            // The stack is back.
        }
    }

    @SuppressWarnings("InfiniteRecursion")
    private void recurse(Runnable step) {
        try {
            step.run();
        } catch (StackOverflowError overflow) {
            if (!persistent) {
                throw overflow;
            }
        }
        recurse(step);
    }
}
