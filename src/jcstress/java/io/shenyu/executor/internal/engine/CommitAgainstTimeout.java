package io.shenyu.executor.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A commit is never hidden behind a timeout. */
@JCStressTest
@Outcome(id = "allowed=false done=true committed=false", expect = ACCEPTABLE, desc = "the deadline won")
@Outcome(
        id = "allowed=true done=false committed=false",
        expect = ACCEPTABLE,
        desc = "the commit won, and has more time")
@State
public class CommitAgainstTimeout {
    private final Arena arena = new Arena();
    private boolean allowed;

    public CommitAgainstTimeout() {
        Rig.take(arena.domain);
    }

    @Actor
    public void task() {
        allowed = arena.task.tryCommit();
    }

    @Actor
    public void timer() {
        arena.passDeadline();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = "allowed=" + allowed + " done=" + arena.task.isDone() + " committed=" + arena.saysCommitted();
    }
}
