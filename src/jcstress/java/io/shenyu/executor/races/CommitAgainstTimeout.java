package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.shenyu.executor.TaskContext;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A commit is never hidden behind a timeout. */
@JCStressTest
@Outcome(
        id = "allowed=false TIMED_OUT runs=(0 disposals=0|1 disposals=1) committed=false",
        expect = ACCEPTABLE,
        desc = "the deadline won")
@Outcome(
        id = "allowed=true SUCCEEDED runs=1 disposals=0 committed=false",
        expect = ACCEPTABLE,
        desc = "the commit won, and had more time")
@Outcome(
        id = "allowed=true TIMED_OUT runs=1 disposals=1 committed=true",
        expect = ACCEPTABLE,
        desc = "the commit won, and used that time up too")
@State
public class CommitAgainstTimeout {
    private static final int TIMEOUT_NANOS = 10_000;

    private final Race race = new Race();
    private boolean allowed;

    @Actor
    public void caller() {
        long aim =
                System.nanoTime() + TIMEOUT_NANOS + ThreadLocalRandom.current().nextInt(-1_000, 1_000);
        race.callInline(
                () -> {
                    Race.spinUntil(() -> System.nanoTime() - aim >= 0);
                    allowed = TaskContext.current().tryCommit();
                },
                race.within(TIMEOUT_NANOS));
    }

    @Actor
    public void timer() {
        race.watchDeadline();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = "allowed=" + allowed + " " + race.summary() + " committed=" + race.saysCommitted();
    }
}
