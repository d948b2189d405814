package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** The task runs at most once, and its value is delivered or disposed of, never both. */
@JCStressTest
@Outcome(id = "CANCELLED runs=0 disposals=0", expect = ACCEPTABLE, desc = "cancelled before the start")
@Outcome(id = "CANCELLED runs=1 disposals=1", expect = ACCEPTABLE, desc = "cancelled while running")
@Outcome(id = "SUCCEEDED runs=1 disposals=0", expect = ACCEPTABLE, desc = "finished first")
@State
public class CancelAgainstStartAndFinish {
    private final Race race = new Race();

    @Actor
    public void canceller() {
        race.submit(race.options);
        Race.dawdle(Race.WINDOW_NANOS);
        race.awaitHandle().cancel();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = race.summary();
    }
}
