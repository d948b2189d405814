package io.shenyu.executor.internal.engine;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.testing.ExecutorTestKit;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** On the test kit's clock there is no sweep, which would hide a task that waits beside a free slot. */
class DispatcherTest {
    private static final int MOST_ROUNDS = 300_000;

    @Test
    void aCallThatArrivesAsTheOnlySlotComesFreeGetsIt() throws Exception {
        var threads = Executors.newFixedThreadPool(2);
        try (var kit = ExecutorTestKit.of(BlockingTaskExecutor.builder().domain("db", db -> db.maxConcurrency(1)))) {
            Domain db = kit.executor().domain("db");
            var calls = new AtomicInteger();

            var callers = threads.invokeAll(List.of(caller(db, calls, 1), caller(db, calls, 2)), 60, SECONDS);

            assertThat(callers).noneMatch(caller -> caller.isCancelled());
            assertThat(db.stats().succeeded())
                    .isEqualTo(callers.get(0).get() + callers.get(1).get());
        } finally {
            threads.shutdownNow();
        }
    }

    /** Calls in step with the other caller, whose next call would come to the rescue. Busy cores get fewer rounds. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static Callable<Integer> caller(Domain db, AtomicInteger calls, long seed) {
        return () -> {
            var random = new Random(seed);
            long end = System.nanoTime() + SECONDS.toNanos(2);
            int round = 0;
            while (round < MOST_ROUNDS && System.nanoTime() - end < 0) {
                for (int spins = random.nextInt(200); spins > 0; spins--) {
                    Thread.onSpinWait();
                }
                db.callInline(calls::incrementAndGet);
                round++;
                while (calls.get() < 2 * round && !Thread.currentThread().isInterrupted()) {
                    Thread.yield();
                }
            }
            calls.addAndGet(2 * MOST_ROUNDS); // lets the other one go on alone
            return round;
        };
    }
}
