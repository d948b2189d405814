package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** An inline call has one outcome, and the interrupt of its timeout never lands after it has returned. */
@JCStressTest
@Outcome(id = "SUCCEEDED runs=1 disposals=0 interrupted=false", expect = ACCEPTABLE, desc = "finished first")
@Outcome(id = "TIMED_OUT runs=1 disposals=1 interrupted=false", expect = ACCEPTABLE, desc = "expired while running")
@Outcome(id = "TIMED_OUT runs=0 disposals=0 interrupted=false", expect = ACCEPTABLE, desc = "expired before the start")
@State
public class InlineEndAgainstDeadline {
    private final Race race = new Race();
    private volatile boolean timerReady;
    private boolean interrupted;

    @Actor
    public void caller() {
        Race.spinUntil(() -> timerReady);
        race.callInline(() -> Race.dawdle(5 * Race.WINDOW_NANOS), race.within(5_000));
        interrupted = Race.isInterruptedSoon();
    }

    @Actor
    public void timer() {
        timerReady = true;
        race.watchDeadline();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = race.summary() + " interrupted=" + interrupted;
    }
}
