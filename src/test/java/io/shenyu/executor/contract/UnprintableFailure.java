package io.shenyu.executor.contract;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.TaskEvent;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskListener;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Tasks fail with an exception whose {@code getMessage()} throws, and so does {@code toString()}. */
final class UnprintableFailure extends ChildProgram {

    enum Observer {
        CALLBACKS,
        LISTENER
    }

    /** More than there are slots, so that a worker which is lost leaves a task waiting. */
    private static final int TASKS = 3 * SLOTS;

    private final AtomicInteger notified = new AtomicInteger();

    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) throws Exception {
        var deaths = new AtomicInteger();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            deaths.incrementAndGet();
            failure.printStackTrace();
        });
        var observed = new CountDownLatch(1);
        var tasks = Stream.generate(() -> executor.submit("db", () -> {
                    observed.await();
                    throw new Unprintable();
                }))
                .limit(TASKS)
                .toList();
        switch (Observer.valueOf(arguments.get(0))) {
            case CALLBACKS -> tasks.forEach(this::attachCallbacks);
            case LISTENER -> addListeners(executor);
        }
        observed.countDown();

        expect("the observers that do not read the message are all notified");
        until(() -> notified.get() == 2 * TASKS);
        expect("each task fails with its own exception, and terminates");
        for (var task : tasks) {
            check(failureOf(task) instanceof Unprintable);
            task.termination().toCompletableFuture().join();
        }
        expect("no thread dies");
        check(deaths.get() == 0);
    }

    private void attachCallbacks(TaskHandle<?> task) {
        task.completion().handle((result, failure) -> notified.incrementAndGet());
        // To fail these stages, the JDK wraps the exception, and reads its message on the completing thread.
        task.completion().thenApply(result -> result);
        task.completion().whenComplete((result, failure) -> {});
        task.completion().handle((result, failure) -> notified.incrementAndGet());
    }

    private void addListeners(BlockingTaskExecutor executor) {
        executor.addListener(new TaskListener() {
            @Override
            public void onCompletion(TaskEvent event) {
                if (event.failure().orElse(null) instanceof Unprintable failure) {
                    throw failure; // for the library to log
                }
            }
        });
        executor.addListener(new TaskListener() {
            @Override
            public void onCompletion(TaskEvent event) {
                notified.incrementAndGet();
            }

            @Override
            public void onTermination(TaskEvent event) {
                notified.incrementAndGet();
            }
        });
    }

    private static final class Unprintable extends RuntimeException {
        @Override
        public String getMessage() {
            throw new IllegalStateException("There is no message");
        }
    }
}
