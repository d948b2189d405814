package io.shenyu.executor.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.shenyu.executor.ExecutionMode;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** A task that arrives as the only slot comes free is never left waiting with no worker called for it. */
@JCStressTest
@Outcome(id = "true", expect = ACCEPTABLE, desc = "a worker ran it or is on its way")
@State
public class SubmitAgainstLastWorker {
    private final Queue<Runnable> called = new ConcurrentLinkedQueue<>();
    private final BoundedDomain domain = Rig.domain(
            ExecutionMode.VIRTUAL,
            settings -> settings.maxConcurrency(1),
            called::add,
            Rig.services(new FakeTimer(), job -> {}));
    private Handle<String> second;

    public SubmitAgainstLastWorker() {
        domain.submit(() -> "first");
    }

    @Actor
    public void worker() {
        called.remove().run();
    }

    @Actor
    public void submitter() {
        second = domain.submit(() -> "second");
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = second.isDone() || !called.isEmpty();
    }
}
