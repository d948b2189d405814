package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Limits;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The caller's time to cancel queued tasks, oldest first. Clean-up that a contender leaves for later is not counted. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 5)
@Measurement(iterations = 7)
public class MassCancellation {
    @Param("platform")
    public String contender;

    @Param("50000")
    public int tasks;

    private final AtomicInteger runs = new AtomicInteger();
    private Stalled stalled;
    private List<CompletableFuture<Object>> queued;

    @Setup(Level.Iteration)
    public void fill() throws InterruptedException {
        stalled = new Stalled(contender, new Limits(64, tasks + 128));
        queued = stalled.queue(tasks, runs::incrementAndGet);
    }

    @Benchmark
    public void run() {
        queued.forEach(future -> future.cancel(true));
    }

    @TearDown(Level.Iteration)
    public void close() {
        stalled.release();
        // A task from the back of the queue, or else closing could hide those that are still in it.
        Checks.checkRanElsewhere(stalled.submitter.submit(Checks.EMPTY_TASK).join());
        stalled.close();
        Checks.check(queued.stream().allMatch(Future::isCancelled), "A task was not cancelled");
        Checks.check(runs.get() == 0, runs + " cancelled tasks ran");
    }
}
