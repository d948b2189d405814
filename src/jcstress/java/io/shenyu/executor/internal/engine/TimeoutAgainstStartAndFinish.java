package io.shenyu.executor.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A timeout says truly whether the task started. */
@JCStressTest
@Outcome(id = "TIMED_OUT runs=0 disposals=0", expect = ACCEPTABLE, desc = "expired before the start")
@Outcome(id = "TIMED_OUT runs=1 disposals=1", expect = ACCEPTABLE, desc = "expired while running")
@Outcome(id = "SUCCEEDED runs=1 disposals=0", expect = ACCEPTABLE, desc = "finished first")
@State
public class TimeoutAgainstStartAndFinish {
    private final Arena arena = new Arena();

    @Actor
    public void worker() {
        arena.work();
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
