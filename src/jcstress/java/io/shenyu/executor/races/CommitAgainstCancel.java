package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.shenyu.executor.TaskContext;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A cancellation says truly whether the task was allowed to commit. */
@JCStressTest
@Outcome(
        id = "allowed=false CANCELLED runs=1 disposals=1 committed=false",
        expect = ACCEPTABLE,
        desc = "the cancel won")
@Outcome(id = "allowed=true CANCELLED runs=1 disposals=1 committed=true", expect = ACCEPTABLE, desc = "the commit won")
@Outcome(
        id = "allowed=false CANCELLED runs=1 disposals=1 committed=true",
        expect = ACCEPTABLE,
        desc = "the cancel came just after, and may say so")
@State
public class CommitAgainstCancel {
    private final Race race = new Race();
    private volatile boolean cancellerReady;
    private volatile boolean cancelReturned;
    private boolean allowed;

    @Actor
    public void caller() {
        Race.spinUntil(() -> cancellerReady);
        race.callInline(
                () -> {
                    Race.dawdle(5_000);
                    allowed = TaskContext.current().tryCommit();
                    Race.spinUntil(() -> cancelReturned);
                },
                race.options);
    }

    @Actor
    public void canceller() {
        cancellerReady = true;
        race.awaitContext().cancel();
        cancelReturned = true;
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = "allowed=" + allowed + " " + race.summary() + " committed=" + race.saysCommitted();
    }
}
