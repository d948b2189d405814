package io.shenyu.executor.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** One of the two decides the task, and only that one is counted. */
@JCStressTest
@Outcome(id = "CANCELLED runs=0 disposals=0", expect = ACCEPTABLE, desc = "the cancel won")
@Outcome(id = "TIMED_OUT runs=0 disposals=0", expect = ACCEPTABLE, desc = "the deadline won")
@State
public class CancelAgainstTimeout {
    private final Arena arena = new Arena();

    @Actor
    public void canceller() {
        arena.task.cancel();
    }

    @Actor
    public void timer() {
        arena.passDeadline();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = arena.summary();
    }
}
