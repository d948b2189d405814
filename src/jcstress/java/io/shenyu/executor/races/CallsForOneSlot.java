package io.shenyu.executor.races;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A call that arrives as the only slot comes free gets it, and sees what the call before it wrote. */
@JCStressTest
@Outcome(id = "calls=2 failures=0", expect = ACCEPTABLE, desc = "one ran after the other")
@State
public class CallsForOneSlot {
    private final AtomicInteger failures = new AtomicInteger();
    private int calls;

    @Actor
    public void first() {
        call();
    }

    @Actor
    public void second() {
        call();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = "calls=" + calls + " failures=" + failures;
    }

    /** A caller or a worker that nobody wakes shows as a timeout. */
    private void call() {
        Callable<Integer> count = () -> {
            int before = calls;
            Race.dawdle(2_000);
            calls = before + 1;
            return calls;
        };
        try {
            if (ThreadLocalRandom.current().nextInt(4) == 0) {
                Race.ONE_SLOT.call(count);
            } else {
                Race.ONE_SLOT.callInline(count);
            }
        } catch (Exception e) {
            failures.incrementAndGet();
        }
    }
}
