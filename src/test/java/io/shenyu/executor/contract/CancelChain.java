package io.shenyu.executor.contract;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskHandle;
import java.util.List;

/** Five thousand tasks, each cancelled by the callback of the one before. */
final class CancelChain extends ChildProgram {

    private static final int TASKS = 5_000;
    private static final int CHAINS = 16;

    private final ReturnedHandles returned = new ReturnedHandles();

    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) {
        for (int chain = 0; chain < CHAINS; chain++) {
            expect("cancelling chain " + chain + " returns");
            cancelFromDepth(chain, newChain(executor));
        }
        returned.awaitAll("after the chains of cancellations");
    }

    /** Returns the first task. The callback that overflows may be lost, and then deadlines end the rest. */
    private TaskHandle<?> newChain(BlockingTaskExecutor executor) {
        TaskHandle<?> first = null;
        for (int i = 0; i < TASKS; i++) {
            var next = first;
            first = executor.domain("db").submit(BLOCK, withinMillis(500));
            returned.handles[returned.count++] = first;
            if (next != null) {
                first.completion().whenComplete((result, failure) -> next.cancel());
            }
        }
        return first;
    }

    /** Each depth makes the stack run out at another point of the cancellation. */
    private static void cancelFromDepth(int depth, TaskHandle<?> task) {
        if (depth == 0) {
            task.cancel();
        } else {
            cancelFromDepth(depth - 1, task);
        }
    }
}
