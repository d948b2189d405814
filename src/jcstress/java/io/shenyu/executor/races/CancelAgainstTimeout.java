package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** One of the two decides the task, and its future is done once the cancel returns. */
@JCStressTest
@Outcome(id = "done=true CANCELLED runs=(0 disposals=0|1 disposals=1)", expect = ACCEPTABLE, desc = "the cancel won")
@Outcome(id = "done=true TIMED_OUT runs=(0 disposals=0|1 disposals=1)", expect = ACCEPTABLE, desc = "the deadline won")
@State
public class CancelAgainstTimeout {
    private final Race race = new Race();

    @Actor
    public void canceller(L_Result result) {
        race.submitAsync(race.within(Race.WINDOW_NANOS / 5));
        Race.dawdle(5 * Race.WINDOW_NANOS);
        race.awaitHandle().cancel();
        result.r1 =
                "done=" + race.awaitHandle().completion().toCompletableFuture().isDone() + " " + race.summary();
    }
}
