package io.shenyu.executor.internal.engine;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** An interrupt that is meant for a task never lands after the worker has left it. */
@JCStressTest
@Outcome(id = "false", expect = ACCEPTABLE, desc = "the flag stayed clear")
@State
public class InterruptHandshake {
    private static final VarHandle WORKER;

    static {
        try {
            WORKER = MethodHandles.privateLookupIn(Task.class, MethodHandles.lookup())
                    .findVarHandle(Task.class, "thread", Thread.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private final Arena arena = new Arena(true);
    private final StandIn worker = new StandIn();

    public InterruptHandshake() {
        Rig.take(arena.domain);
        WORKER.set(arena.task, worker);
    }

    @Actor
    public void worker() {
        Rig.end(arena.task, "value");
        worker.hasLeft = true;
    }

    @Actor
    public void canceller() {
        arena.task.cancel();
    }

    @Arbiter
    public void end(L_Result result) {
        result.r1 = worker.interruptedAfterLeaving;
    }

    /** Takes the interrupt in place of the actor's thread, which the harness shares between many states. */
    private static final class StandIn extends Thread {
        volatile boolean hasLeft;
        boolean interruptedAfterLeaving;

        @Override
        public void interrupt() {
            // As slow as closing a channel, to widen the window.
            for (int i = 0; i < 2_000 && !hasLeft; i++) {
                Thread.onSpinWait();
            }
            interruptedAfterLeaving = hasLeft;
        }
    }
}
