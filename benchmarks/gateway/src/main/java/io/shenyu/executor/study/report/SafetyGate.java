package io.shenyu.executor.study.report;

import static io.shenyu.executor.study.plan.Configuration.MAX_CONCURRENCY;
import static io.shenyu.executor.study.plan.Configuration.MAX_PENDING;

import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.data.RunData;
import io.shenyu.executor.study.data.Sample;
import io.shenyu.executor.study.plan.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What must hold in every cell, warm-up included, of every configuration that uses the executor. */
enum SafetyGate {
    NO_DUPLICATE_CALL("No duplicate call"),
    NO_LEAKED_CONTEXT("No wrong value, attachment or trace id"),
    LIMITS("Limits never exceeded"),
    NOTHING_LEFT("No task left afterwards"),
    SERVED("Calls are served", Scenario.RPC),
    OFF_THE_EXECUTOR(
            "Non-blocking and CPU-bound routes stay off the executor",
            Scenario.NON_BLOCKING,
            Scenario.EVENTS,
            Scenario.CPU_BOUND),
    BACKPRESSURE("A slow consumer holds back its own stream and no other", Scenario.EVENTS),
    OVERLOAD_ANSWERED("Overload is answered with 503 or 504", Scenario.STALLED, Scenario.STUBBORN),
    REFUSAL_ANSWERED("A refused connection is answered with an error", Scenario.REFUSED),
    LEAVING_CANCELS("A client that leaves cancels its task", Scenario.LEAVING),
    CONFIG_IN_ORDER("Configuration updates arrive in order during a flood", Scenario.STALLED),
    DRAIN("A drain answers every call that was sent, and traffic resumes", Scenario.RESTART),
    HEALTHY("Every request succeeds after the scenarios, and after a fallback", Scenario.AFTERWARDS);

    /** Room for the socket buffers of two connections. The stream on offer is eight times as long. */
    private static final long MAX_BUFFERED_BYTES = 32 << 20;

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of
    private final Set<Scenario> scenarios;

    SafetyGate(String title, Scenario... only) {
        this.title = title;
        this.scenarios = Set.of(only.length == 0 ? Scenario.values() : only);
    }

    /** Empty if no recorded cell puts this gate to the test. */
    Optional<Judgement> judge(List<RunData> runs) {
        List<String> broken = new ArrayList<>();
        long requests = 0;
        for (RunData run : runs) {
            for (CellData data : run.cells()) {
                if (run.configuration().usesExecutor()
                        && scenarios.contains(data.cell().scenario())) {
                    requests += data.replies().sent();
                    if (!holds(data)) {
                        broken.add("%s-%d %s"
                                .formatted(
                                        run.configuration(),
                                        run.repetition(),
                                        data.cell().label()));
                    }
                }
            }
        }
        if (!broken.isEmpty()) {
            return Optional.of(new Judgement(title, Verdict.FAILED, String.join("; ", broken)));
        }
        return requests == 0
                ? Optional.empty()
                : Optional.of(new Judgement(title, Verdict.PASSED, requests + " requests"));
    }

    private boolean holds(CellData data) {
        long sent = data.replies().sent();
        long correct = data.replies().count(Outcome.CORRECT);
        long rejected = data.replies().count(Outcome.REJECTED);
        long timedOut = data.replies().count(Outcome.TIMED_OUT);
        long calls = data.provider().calls();
        long slowBytes = data.event().slowConsumerBytes();
        List<Integer> timeline = data.replies().correctBySecond();
        return switch (this) {
            case NO_DUPLICATE_CALL -> data.provider().duplicates() == 0 && calls <= sent;
            case NO_LEAKED_CONTEXT -> data.replies().count(Outcome.WRONG) == 0;
            case LIMITS ->
                data.peak(Sample::active) <= MAX_CONCURRENCY
                        && data.peak(Sample::pending) <= MAX_PENDING
                        && data.after().peakStubborn() <= MAX_CONCURRENCY
                        // The provider goes on with a call whose caller has timed out, and that holds no slot.
                        && data.provider().peakCalls() - (calls - Math.min(correct, calls)) <= MAX_CONCURRENCY;
            case NOTHING_LEFT -> data.after().active() + data.after().pending() == 0;
            case SERVED -> correct > 0;
            case OFF_THE_EXECUTOR -> correct > 0 && data.inCell(Sample::submitted) == 0;
            case BACKPRESSURE ->
                correct == sent && slowBytes > 0 && data.provider().floodBytes() - slowBytes <= MAX_BUFFERED_BYTES;
            case OVERLOAD_ANSWERED -> rejected > 0 && timedOut > 0 && rejected + timedOut == sent;
            case REFUSAL_ANSWERED -> data.replies().count(Outcome.ERROR) == sent;
            case LEAVING_CANCELS ->
                data.inCell(Sample::cancelled) > 0 && data.inCell(Sample::cancelled) == data.inCell(Sample::submitted);
            case CONFIG_IN_ORDER ->
                data.after().configMisordered() == 0
                        && data.event().configPublished() > 0
                        && data.inWindow(Sample::configApplied) == data.event().configPublished();
            case DRAIN -> correct == calls && timeline.get(timeline.size() - 1) > 0;
            case HEALTHY -> correct == sent && calls == sent;
        };
    }
}
