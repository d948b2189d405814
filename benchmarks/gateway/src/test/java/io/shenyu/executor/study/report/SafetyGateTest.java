package io.shenyu.executor.study.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.RunData;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SafetyGateTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            NO_DUPLICATE_CALL, RPC,          /provider/duplicates,       1
            NO_DUPLICATE_CALL, RPC,          /provider/calls,            101
            NO_LEAKED_CONTEXT, RPC,          /replies/all/WRONG,         1
            LIMITS,            STALLED,      /window/1/active,           1281
            LIMITS,            STALLED,      /window/1/pending,          257
            LIMITS,            STUBBORN,     /after/peakStubborn,        1281
            LIMITS,            RPC,          /provider/peakCalls,        1281
            NOTHING_LEFT,      STUBBORN,     /after/active,              1
            SERVED,            RPC,          /replies/all/CORRECT,       0
            OFF_THE_EXECUTOR,  CPU_BOUND,    /after/submitted,           1
            OFF_THE_EXECUTOR,  NON_BLOCKING, /replies/all/CORRECT,       0
            BACKPRESSURE,      EVENTS,       /provider/floodBytes,       268435456
            BACKPRESSURE,      EVENTS,       /replies/all/NO_REPLY,      1
            BACKPRESSURE,      EVENTS,       /event/slowConsumerBytes,   0
            OVERLOAD_ANSWERED, STALLED,      /replies/all/NO_REPLY,      1
            OVERLOAD_ANSWERED, STUBBORN,     /replies/all/REJECTED,      0
            REFUSAL_ANSWERED,  REFUSED,      /replies/all/NO_REPLY,      1
            LEAVING_CANCELS,   LEAVING,      /after/cancelled,           99
            CONFIG_IN_ORDER,   STALLED,      /after/configMisordered,    1
            CONFIG_IN_ORDER,   STALLED,      /window/1/configApplied,    9
            DRAIN,             RESTART,      /replies/all/CORRECT,       99
            DRAIN,             RESTART,      /replies/correctBySecond/0, 0
            HEALTHY,           AFTERWARDS,   /replies/all/ERROR,         1
            """)
    void failsOnDoctoredData(SafetyGate gate, Scenario scenario, String pointer, long value) {
        CellData healthy = Recordings.healthy(scenario);
        List<RunData> before = List.of(Recordings.run(Configuration.D, healthy));
        List<RunData> after = List.of(Recordings.run(Configuration.D, Recordings.doctor(healthy, pointer, value)));

        assertThat(gate.judge(before)).map(Judgement::verdict).contains(Verdict.PASSED);
        assertThat(new Report(before).safe()).isTrue();
        assertThat(gate.judge(after)).map(Judgement::verdict).contains(Verdict.FAILED);
        assertThat(new Report(after).safe()).isFalse();
    }

    @Test
    void doesNotPassWhatWasNeverRun() {
        RunData run = Recordings.run(Configuration.D, Recordings.healthy(Scenario.RPC));

        assertThat(SafetyGate.DRAIN.judge(List.of(run))).isEmpty();
    }
}
