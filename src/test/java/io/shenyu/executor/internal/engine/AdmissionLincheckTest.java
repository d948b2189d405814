package io.shenyu.executor.internal.engine;

import io.shenyu.executor.DomainStats;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.TaskOptions;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.Timer.Alarm;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** Lincheck switches threads at every shared access of a domain's operations. None may ever wait for another thread. */
public class AdmissionLincheckTest {
    @Test
    void admissionAndStatisticsAreLinearizable() {
        check(Admission.class);
    }

    @Test
    void theBooksBalanceWhateverRaces() {
        check(Races.class);
    }

    private static void check(Class<?> operations) {
        new ModelCheckingOptions()
                .iterations(10)
                .invocationsPerIteration(80)
                .threads(2)
                .actorsPerThread(3)
                .actorsBefore(1)
                .actorsAfter(1)
                .checkObstructionFreedom(true)
                .recursionBound(50) // deeper than StackRoom goes
                .loopIterationsBeforeThreadSwitch(30) // more than there are counters to add up
                .check(operations);
    }

    /** Two slots and one place, with one task running and one waiting for a worker. */
    abstract static class TwoTasks {
        static final TaskOptions<Object> ONE_BYTE = TaskOptions.defaults().withRetainedBytes(1);

        final BoundedDomain domain = Rig.domain(
                ExecutionMode.PLATFORM,
                settings -> settings.maxConcurrency(2)
                        .maxPendingTasks(1)
                        .maxRetainedBytes(4)
                        .interruptOnCancel(false),
                worker -> {},
                Rig.services(new StoppedClock(), job -> {}));
        final List<Task<?>> tasks =
                List.of((Task<?>) domain.submit(() -> 0, ONE_BYTE), (Task<?>) domain.submit(() -> 1, ONE_BYTE));

        TwoTasks() {
            Rig.take(domain);
        }
    }

    /** Each answer is one that some order of the operations, one at a time, would give. */
    public static class Admission extends TwoTasks {
        @Operation
        public boolean submit() {
            return domain.submit(() -> 2) instanceof Task;
        }

        @Operation(runOnce = true)
        public void finish() {
            Rig.end(tasks.get(0), "value");
        }

        @Operation(runOnce = true)
        public boolean cancel() {
            return tasks.get(1).cancelWith(null);
        }

        @Operation(runOnce = true)
        public void close() {
            domain.beginShutdown();
        }

        /** Without the rejections, each of which is counted a moment after it is decided. {@link Races} checks those. */
        @Operation
        public List<Long> stats() {
            DomainStats stats = domain.stats();
            return List.of(
                    (long) stats.active(),
                    (long) stats.pending(),
                    stats.submitted() - stats.rejected(),
                    stats.succeeded(),
                    stats.cancelled());
        }
    }

    /** The loser of a race may return before the winner has counted, so here only the end state must be exact. */
    @Param(name = "task", gen = IntGen.class, conf = "0:1")
    @Param(name = "limit", gen = IntGen.class, conf = "1:2")
    public static class Races extends TwoTasks {
        private final AtomicInteger submitted = new AtomicInteger(2);
        private final AtomicInteger onWorkers = new AtomicInteger(1);
        private final AtomicInteger cancelled = new AtomicInteger();

        @Operation
        public void submit() {
            domain.submit(() -> 2, ONE_BYTE);
            submitted.incrementAndGet();
        }

        @Operation
        public void take() {
            onWorkers.addAndGet(Rig.take(domain) == null ? 0 : 1);
        }

        /** It waits if a cancel has won and has yet to count the task. */
        @Operation(runOnce = true, blocking = true)
        public void finish() {
            Rig.end(tasks.get(0), "value");
            onWorkers.decrementAndGet();
        }

        @Operation
        public void cancel(@Param(name = "task") int task) {
            cancelled.addAndGet(tasks.get(task).cancelWith(null) ? 1 : 0);
        }

        @Operation
        public void resize(@Param(name = "limit") int slots, @Param(name = "limit") int places) {
            domain.resize(slots, places);
        }

        @Validate
        public void booksBalance() {
            DomainStats stats = domain.stats();
            if (stats.submitted() != submitted.get()
                    || stats.cancelled() != cancelled.get()
                    || stats.retainedBytes() != stats.pending() + stats.active()
                    || domain.parts().ledger().slotsTaken() != onWorkers.get()
                    || onWorkers.get() > 2) {
                throw new IllegalStateException(stats + " with " + onWorkers + " on workers");
            }
        }
    }

    private static final class StoppedClock implements Timer {
        @Override
        public long now() {
            return 0;
        }

        @Override
        public Alarm newAlarm(Runnable action) {
            return time -> {};
        }
    }
}
