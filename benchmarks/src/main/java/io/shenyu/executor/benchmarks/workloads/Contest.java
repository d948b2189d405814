package io.shenyu.executor.benchmarks.workloads;

import io.shenyu.executor.benchmarks.contenders.Contender;
import io.shenyu.executor.benchmarks.contenders.Limits;
import io.shenyu.executor.benchmarks.interfaces.Through;
import java.time.Duration;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A workload that can drive any contender through any interface. */
@State(Scope.Benchmark)
public abstract class Contest {
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    @Param("platform")
    public String contender;

    @Param("SUBMIT")
    public Through through;

    private boolean inline;

    final Contender openContender(Limits limits) {
        inline = through.staysOnCaller(contender);
        return through.open(contender, limits);
    }

    /** Whether the result is that of a task which ran where this contender claims to run it. */
    final boolean ranInItsPlace(Object result, Thread caller) {
        return result instanceof Thread && (result == caller) == inline;
    }

    final void checkRan(Object result) {
        Checks.check(ranInItsPlace(result, Thread.currentThread()), "The task did not run, or on the wrong thread");
    }
}
