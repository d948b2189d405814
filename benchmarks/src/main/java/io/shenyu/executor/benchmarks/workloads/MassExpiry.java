package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Queued tasks whose deadlines fall on one instant, and how long after it their callers hear. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 5)
@Measurement(iterations = 7)
public class MassExpiry {
    /** Some peers round a timeout down to milliseconds. */
    private static final long ROUNDING_NANOS = 1_000_000;

    @Param("platform")
    public String contender;

    @Param("10000")
    public int tasks;

    /** Until the deadline. Every task must have been submitted by then. */
    @Param("400")
    public int leadMillis;

    @Benchmark
    public void run() throws InterruptedException {
        try (var stalled = new Stalled(contender, new Limits(64, tasks))) {
            List<CompletableFuture<Long>> heard = new ArrayList<>(tasks);
            long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(leadMillis);
            for (int i = 0; i < tasks; i++) {
                long remaining = deadline - System.nanoTime();
                Checks.check(remaining > ROUNDING_NANOS, "Submitting took too long: raise leadMillis");
                heard.add(stalled.contender
                        .withTimeout(Duration.ofNanos(remaining))
                        .submit(Checks.EMPTY_TASK)
                        .handle((value, failure) -> {
                            Checks.check(failure != null, "A task ran without a slot");
                            return System.nanoTime() - deadline;
                        }));
            }
            // One wake-up, so that this thread takes no CPU from the deliveries.
            CompletableFuture.allOf(heard.toArray(CompletableFuture<?>[]::new)).join();
            long[] lateness =
                    heard.stream().mapToLong(CompletableFuture::join).sorted().toArray();
            Checks.check(lateness[0] >= -ROUNDING_NANOS, "A task failed before its deadline");
            Figures.record("p99-lateness", lateness[tasks * 99 / 100] / 1e6, "ms");
        }
    }
}
