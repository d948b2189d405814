package io.shenyu.executor.contract;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskHandle;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Future;

/** Once {@code cancel} or {@code get} has returned, every method of the future agrees, those of Java 19 included. */
final class FutureStates extends ChildProgram {
    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) throws Exception {
        Method state = Future.class.getMethod("state");
        Method resultNow = Future.class.getMethod("resultNow");
        for (int i = 0; i < 2_000; i++) {
            expect("a cancelled future says so");
            Future<?> cancelled = withCallback(executor.submit("db", BLOCK));
            cancelled.cancel(true);
            check(state.invoke(cancelled).toString().equals("CANCELLED"));

            expect("a future that gave its result gives it again");
            Future<?> finished = withCallback(executor.submit("other", () -> "done"));
            check(finished.get().equals(resultNow.invoke(finished)));
        }
    }

    private static Future<?> withCallback(TaskHandle<?> task) {
        var unused = task.completion().whenComplete((result, failure) -> {});
        return task.completion().toCompletableFuture();
    }
}
