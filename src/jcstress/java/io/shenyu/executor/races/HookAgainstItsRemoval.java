package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.shenyu.executor.Registration;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** Once its registration is closed, a hook has either ended or will never run. */
@JCStressTest
@Outcome(id = "steps=0 then 0", expect = ACCEPTABLE, desc = "removed in time")
@Outcome(id = "steps=2 then 2", expect = ACCEPTABLE, desc = "close waited for the hook, or ran it")
@State
public class HookAgainstItsRemoval {
    private final Race race = new Race();
    private final AtomicInteger steps = new AtomicInteger();
    private volatile boolean ready;
    private int stepsAtClose;

    @Actor
    public void task() {
        race.submitAsync(race.options);
        Registration registration = race.awaitContext().onCancel(() -> {
            steps.incrementAndGet();
            Race.dawdle(Race.WINDOW_NANOS);
            steps.incrementAndGet();
        });
        ready = true;
        Race.dawdle(Race.WINDOW_NANOS);
        registration.close();
        stepsAtClose = steps.get();
    }

    @Actor
    public void canceller() {
        Race.spinUntil(() -> ready);
        race.awaitHandle().cancel();
    }

    @Arbiter
    public void end(L_Result result) {
        race.summary();
        result.r1 = "steps=" + stepsAtClose + " then " + steps;
    }
}
