package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** An inline call has one outcome, and the interrupt of its cancellation never lands after it has returned. */
@JCStressTest
@Outcome(id = "SUCCEEDED runs=1 disposals=0 interrupted=false", expect = ACCEPTABLE, desc = "finished first")
@Outcome(id = "CANCELLED runs=1 disposals=1 interrupted=false", expect = ACCEPTABLE, desc = "cancelled while running")
@State
public class InlineEndAgainstCancel {
    private final Race race = new Race();
    private volatile boolean cancellerReady;
    private volatile boolean cancelReturned;
    private boolean interrupted;

    @Actor
    public void caller() {
        Race.spinUntil(() -> cancellerReady);
        race.callInline(() -> Race.dawdle(3 * Race.WINDOW_NANOS), race.options);
        Race.spinUntil(() -> cancelReturned);
        interrupted = Race.isInterruptedSoon();
    }

    @Actor
    public void canceller() {
        cancellerReady = true;
        race.awaitContext().cancel();
        cancelReturned = true;
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = race.summary() + " interrupted=" + interrupted;
    }
}
