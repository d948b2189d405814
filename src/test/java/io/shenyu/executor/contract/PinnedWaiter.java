package io.shenyu.executor.contract;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.TaskHandle;
import io.shenyu.executor.TaskTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Pins the only carrier just when a virtual thread has unmounted inside the library, as it does to wait for a lock. If
 * that lock wakes its waiters in order, every platform thread that waits for it afterwards hangs.
 */
final class PinnedWaiter extends ChildProgram {

    private static final ThreadFactory VIRTUAL = Jvm.virtualThreads();
    private static final int CALLS = 500;

    /** How long to try to catch a virtual thread waiting. A library that never unmounts one gives no chance. */
    private static final long SEARCH_NANOS = MILLISECONDS.toNanos(300);

    /** What the virtual threads are doing. */
    private enum Activity {
        SUBMITTING,
        CANCELLING,
        READING_STATISTICS,
        ENDING_TASKS
    }

    @Override
    void run(BlockingTaskExecutor executor, List<String> arguments) {
        for (Activity activity : Activity.values()) {
            new Round(executor.domain("db"), activity).run();
        }
    }

    private static final class Round {
        private final Domain domain;
        private final Activity activity;
        private final CompletableFuture<Void> pinned = new CompletableFuture<>();
        private final CompletableFuture<Void> released = new CompletableFuture<>();
        private volatile boolean contending = true;

        Round(Domain domain, Activity activity) {
            this.domain = domain;
            this.activity = activity;
        }

        void run() {
            String when = " while the carrier is pinned, after virtual threads were " + activity;
            var rivals = Stream.generate(() -> CompletableFuture.runAsync(this::contend, ChildProgram::startDaemon))
                    .limit(3)
                    .toList();

            expect("the carrier is pinned while virtual threads are " + activity);
            long start = System.nanoTime();
            while (!pinned.isDone() && System.nanoTime() - start < SEARCH_NANOS) {
                CompletableFuture.anyOf(act(), pinned).join();
            }
            VIRTUAL.newThread(this::pin).start();
            pinned.join();

            expect("deadlines fire" + when);
            for (int i = 0; i < 10; i++) {
                check(failureOf(domain.submit(BLOCK, withinMillis(5))) instanceof TaskTimeoutException);
            }
            expect("submit, cancel and stats return" + when);
            contending = false;
            rivals.forEach(CompletableFuture::join);
            released.complete(null);
        }

        private void contend() {
            while (contending) {
                domain.submit(() -> "contending").cancel();
                check(domain.stats().active() <= SLOTS);
            }
        }

        private CompletableFuture<?> act() {
            return switch (activity) {
                case SUBMITTING -> onAVirtualThread(() -> times(() -> domain.submit(() -> "submitted")));
                case CANCELLING -> {
                    var tasks = times(() -> domain.submit(BLOCK));
                    yield onAVirtualThread(() -> tasks.forEach(TaskHandle::cancel));
                }
                case READING_STATISTICS -> onAVirtualThread(() -> times(domain::stats));
                case ENDING_TASKS -> {
                    var tasks = times(() -> domain.submit(() -> {
                        pinIfThisThreadUnmounts();
                        return "ending";
                    }));
                    yield tasks.get(CALLS - 1).termination().toCompletableFuture();
                }
            };
        }

        private CompletableFuture<Void> onAVirtualThread(Runnable calls) {
            return CompletableFuture.runAsync(
                    () -> {
                        pinIfThisThreadUnmounts();
                        calls.run();
                    },
                    action -> VIRTUAL.newThread(action).start());
        }

        /** With one carrier, a new thread runs only once this one has ended or unmounted. */
        private void pinIfThisThreadUnmounts() {
            Thread caller = Thread.currentThread();
            VIRTUAL.newThread(() -> {
                        if (caller.isAlive()) {
                            pin();
                        }
                    })
                    .start();
        }

        private void pin() {
            if (!pinned.isDone()) {
                Pin.during(() -> {
                    pinned.complete(null);
                    released.join();
                });
            }
        }

        private static <T> List<T> times(Supplier<T> call) {
            return Stream.generate(call).limit(CALLS).toList();
        }
    }
}
