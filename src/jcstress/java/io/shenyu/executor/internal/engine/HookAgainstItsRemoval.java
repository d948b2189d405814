package io.shenyu.executor.internal.engine;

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
@Outcome(id = "steps=2 then 2", expect = ACCEPTABLE, desc = "close waited for the hook")
@State
public class HookAgainstItsRemoval {
    private final Arena arena = new Arena();
    private final AtomicInteger steps = new AtomicInteger();
    private final Registration registration;
    private int stepsAtClose;

    public HookAgainstItsRemoval() {
        Rig.take(arena.domain);
        registration = new CurrentTask(arena.task).onCancel(() -> {
            steps.incrementAndGet();
            steps.incrementAndGet();
        });
    }

    @Actor
    public void task() {
        registration.close();
        stepsAtClose = steps.get();
    }

    @Actor
    public void canceller() {
        arena.task.cancel();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = "steps=" + stepsAtClose + " then " + steps;
    }
}
