package io.shenyu.executor.contract;

import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskOptions;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Many running tasks have one deadline. */
final class TimeoutsTogether extends ChildProgram {
    static final int TASKS = 500;

    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) {
        Domain domain = executor.domain("db");
        domain.resize(TASKS, 0);
        var started = new AtomicInteger();
        for (long millis = 500; started.get() < TASKS; millis *= 2) {
            expect("all tasks start, time out and stop");
            started.set(0);
            long deadline = System.nanoTime() + MILLISECONDS.toNanos(millis);
            Stream.generate(() -> domain.submit(
                            () -> started.incrementAndGet() > 0 ? BLOCK.call() : null,
                            TaskOptions.defaults().withTimeout(ofNanos(deadline - System.nanoTime()))))
                    .limit(TASKS)
                    .toList()
                    .forEach(task -> task.termination().toCompletableFuture().join());
        }
    }
}
