package io.shenyu.executor.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.shenyu.executor.TaskCancelledException;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A running task that both cancel is counted, disposed of and released once. */
@JCStressTest
@Outcome(id = "CANCELLED runs=0 disposals=1 byShutdown=(true|false)", expect = ACCEPTABLE, desc = "either won")
@State
public class CancelAgainstShutdown {
    private final Arena arena = new Arena();

    public CancelAgainstShutdown() {
        Rig.take(arena.domain);
    }

    @Actor
    public void canceller() {
        arena.task.cancel();
        Rig.end(arena.task, "value");
    }

    @Actor
    public void shutdown() {
        arena.domain.cancelAll();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = arena.summary() + " byShutdown="
                + arena.task
                        .handle((value, failure) -> ((TaskCancelledException) failure).byShutdown())
                        .getNow(null);
    }
}
