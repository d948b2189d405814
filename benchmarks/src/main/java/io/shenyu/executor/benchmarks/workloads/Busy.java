package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Limits;

/** One submit and join at a time, while a spinning thread occupies each core. */
public class Busy extends SteadyLoad {

    @Override
    Limits limits() {
        return Limits.DEFAULT;
    }

    @Override
    void startLoad() {
        repeat(Thread.ofPlatform(), Runtime.getRuntime().availableProcessors(), () -> {});
        repeat(submitterThreads(), 1, () -> submitAndJoin(Checks.EMPTY_TASK));
    }
}
