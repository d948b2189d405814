package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jcstress.annotations.Actor;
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
    private final Race race = new Race();

    @Actor
    public void submitter(L_Result result) {
        race.submit(race.within(ThreadLocalRandom.current().nextInt(Race.WINDOW_NANOS / 5)));
        result.r1 = race.summary();
    }
}
