package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Limits;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.Param;

/** Many request threads, each of which submits an empty task and pauses for 200 microseconds. */
public class Crowd extends SteadyLoad {
    private static final long PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    @Param("64")
    public int submitters;

    @Override
    Limits limits() {
        return new Limits(16, 1024);
    }

    @Override
    void startLoad() {
        repeat(submitterThreads(), submitters, () -> {
            submitAndForget(Checks.EMPTY_TASK);
            LockSupport.parkNanos(PAUSE_NANOS);
        });
    }
}
