package io.shenyu.executor.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.shenyu.executor.ExecutionMode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Errors pass: afterwards deadlines fire, every slot is free, every handle completes and {@code close()} returns. */
class ErrorsIT extends Contract {

    private static final List<String> SMALL_HEAP = List.of("-Xmx48m", "-XX:+UseG1GC");

    /** The first compiler inlines little, which leaves more calls at which the stack can run out. */
    private static final List<String> SMALL_STACK = List.of("-Xss512k", "-XX:TieredStopAtLevel=1");

    @Test
    void aFullHeapPasses() throws Exception {
        runInChildJvm(SMALL_HEAP, FullHeap.class);
    }

    @ParameterizedTest
    @EnumSource
    void anEndlessRecursionPasses(EndlessRecursion.AtEachLevel step) throws Exception {
        runInChildJvm(SMALL_STACK, EndlessRecursion.class, step.name());
    }

    @ParameterizedTest
    @EnumSource
    @EnabledOnOs(OS.LINUX)
    void aShortageOfThreadsPasses(ThreadShortage.Scenario scenario) throws Exception {
        assumeTrue(
                mode == ExecutionMode.PLATFORM || scenario == ThreadShortage.Scenario.WITH_NO_WORKER_A_TASK_IS_REJECTED,
                "on Java 21 the JDK's scheduler itself needs new threads");
        runInChildJvm(ThreadShortage.JVM_OPTIONS, ThreadShortage.class, scenario.name());
    }

    @Test
    void aLongChainOfCallbacksThatCancelPasses() throws Exception {
        runInChildJvm(SMALL_STACK, CancelChain.class);
    }

    @Test
    void anOverflowInAnInlineCallPasses() throws Exception {
        runInChildJvm(SMALL_STACK, InlineRecursion.class);
    }

    @ParameterizedTest
    @EnumSource
    void anExceptionWhoseMessageThrowsPasses(UnprintableFailure.Observer observer) throws Exception {
        runInChildJvm(List.of(), UnprintableFailure.class, observer.name());
    }
}
