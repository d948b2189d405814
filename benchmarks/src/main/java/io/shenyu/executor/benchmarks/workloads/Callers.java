package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Limits;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Param;

/** Request threads that each make one call after another, and wait for it. The queue has room for all of them. */
public class Callers extends SteadyLoad {
    private static final long HEAD_START_NANOS = TimeUnit.SECONDS.toNanos(1);

    @Param("1")
    public int callers;

    @Param("64")
    public int slots;

    /** With zero, the call is empty. */
    @Param("0")
    public int callMillis;

    @Override
    Limits limits() {
        return new Limits(slots, callers);
    }

    @Override
    void startLoad() {
        // Beside hundreds of busy threads, the compiler would get too little of a core to finish.
        for (long start = System.nanoTime(); System.nanoTime() - start < HEAD_START_NANOS; ) {
            submitAndJoin(Checks.EMPTY_TASK);
        }
        Callable<Object> call = callMillis == 0 ? Checks.EMPTY_TASK : this::sleep;
        repeat(submitterThreads(), callers, () -> submitAndJoin(call));
    }

    private Object sleep() throws InterruptedException {
        Thread.sleep(callMillis);
        return Thread.currentThread();
    }
}
