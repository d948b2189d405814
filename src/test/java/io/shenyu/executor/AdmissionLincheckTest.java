package io.shenyu.executor;

import io.shenyu.executor.internal.Timer;
import java.util.List;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.Test;

/** Whatever the interleaving, a domain's operations and statistics behave as if they had happened one at a time. */
@Param(name = "task", gen = IntGen.class, conf = "0:1")
@Param(name = "limit", gen = IntGen.class, conf = "1:2")
public class AdmissionLincheckTest {
    private static final TaskOptions<Object> ONE_BYTE = TaskOptions.defaults().withRetainedBytes(1);

    private final BoundedDomain domain = new BoundedDomain(
            new Domain.Builder("test")
                    .maxConcurrency(2)
                    .maxPendingTasks(1)
                    .maxRetainedBytes(4)
                    .interruptOnCancel(false)
                    .settings(),
            ExecutionMode.PLATFORM,
            new WorkerThreads.Alike(worker -> {}),
            new Services(new StoppedClock(), job -> {}, new Listeners(), List.of()));

    /** One running task and one ready. */
    private final List<Task<?>> tasks = List.of(domain.submit(() -> 0, ONE_BYTE), domain.submit(() -> 1, ONE_BYTE));

    public AdmissionLincheckTest() {
        domain.take(true);
    }

    @Operation
    public boolean submit() {
        return domain.submit(() -> 2, ONE_BYTE).isDone();
    }

    @Operation
    public int take() {
        Task<?> task = domain.take(false);
        return task == null ? -2 : tasks.indexOf(task);
    }

    @Operation(runOnce = true)
    public boolean finish() {
        return domain.finish(tasks.get(0), "value");
    }

    @Operation
    public boolean cancel(@Param(name = "task") int task) {
        return domain.cancel(tasks.get(task), null);
    }

    @Operation
    public void resize(@Param(name = "limit") int slots, @Param(name = "limit") int places) {
        domain.resize(slots, places);
    }

    @Operation(runOnce = true)
    public void close() {
        domain.close();
    }

    @Operation
    public DomainStats stats() {
        return domain.stats();
    }

    @Validate
    public void countersAddUp() {
        DomainStats stats = domain.stats();
        long decided = stats.succeeded() + stats.failed() + stats.rejected() + stats.timedOut() + stats.cancelled();
        if (stats.submitted() != decided + stats.pending() + stats.active() - stats.runningAfterCancellation()
                || stats.retainedBytes() != stats.pending() + stats.active()) {
            throw new IllegalStateException(stats.toString());
        }
    }

    @Test
    void isLinearizable() {
        new ModelCheckingOptions()
                .iterations(12)
                .invocationsPerIteration(60)
                .threads(2)
                .actorsPerThread(3)
                .actorsBefore(1)
                .actorsAfter(1)
                .check(getClass());
    }

    private static final class StoppedClock implements Timer {
        @Override
        public long now() {
            return 0;
        }

        @Override
        public Alarm at(long time, Runnable action) {
            return () -> {};
        }
    }
}
