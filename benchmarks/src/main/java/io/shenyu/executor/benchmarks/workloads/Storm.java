package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Limits;
import java.util.concurrent.Callable;

/** Two threads submit calls of a millisecond as fast as they can, and ignore the rejections. */
public class Storm extends SteadyLoad {
    private static final Callable<Object> CALL = () -> {
        Thread.sleep(1);
        return Thread.currentThread();
    };

    @Override
    Limits limits() {
        return new Limits(8, 64);
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // the yield is how a virtual thread shares its carrier
    void startLoad() {
        repeat(submitterThreads(), 2, () -> {
            submitAndForget(CALL);
            if (virtualSubmitters) {
                Thread.yield(); // or else these two would keep the carriers from every contender
            }
        });
    }
}
