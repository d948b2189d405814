package io.shenyu.executor.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A cancellation says truly whether the task was allowed to commit. */
@JCStressTest
@Outcome(id = "allowed=false done=true committed=false", expect = ACCEPTABLE, desc = "the cancel won")
@Outcome(id = "allowed=true done=true committed=true", expect = ACCEPTABLE, desc = "the commit won")
@Outcome(
        id = "allowed=false done=true committed=true",
        expect = ACCEPTABLE,
        desc = "the cancel came just after, and may say so")
@State
public class CommitAgainstCancel {
    private final Arena arena = new Arena();
    private boolean allowed;

    public CommitAgainstCancel() {
        Rig.take(arena.domain);
    }

    @Actor
    public void task() {
        allowed = arena.task.tryCommit();
    }

    @Actor
    public void canceller() {
        arena.task.cancel();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = "allowed=" + allowed + " done=" + arena.task.isDone() + " committed=" + arena.saysCommitted();
    }
}
