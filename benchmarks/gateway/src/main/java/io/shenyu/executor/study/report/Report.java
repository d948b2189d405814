package io.shenyu.executor.study.report;

import io.shenyu.executor.study.data.RunData;
import io.shenyu.executor.study.plan.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Judges the runs of one profile, and writes them up. */
public final class Report {
    private final Measurements measurements;
    private final List<Judgement> safety;
    private final List<Judgement> performance;

    public Report(List<RunData> runs) {
        this.measurements = new Measurements(runs);
        this.safety = Stream.of(SafetyGate.values())
                .flatMap(gate -> gate.judge(runs).stream())
                .toList();
        this.performance = PerformanceGates.judge(measurements);
    }

    /** A failed safety gate is a fault; a failed performance gate is a finding. */
    public boolean safe() {
        return safety.stream().allMatch(judgement -> judgement.verdict() == Verdict.PASSED);
    }

    public String gates() {
        return Tables.gates("Safety gate", safety)
                + (performance.isEmpty() ? "" : "\n\n" + Tables.gates("Performance gate", performance));
    }

    public void write(Path directory) throws IOException {
        Profile profile = measurements.runs().get(0).profile();
        Tables tables = new Tables(measurements);
        String text = """
                # Gateway load study

                %s

                Runs recorded: %d of %d. Each figure is the median of the runs, with the least and the greatest in
                brackets. A cell is named by its backend delay and the concurrency that its rate implies.

                ## Gates

                A failed safety gate is a fault; a failed performance gate is a finding.

                %s

                ## Throughput and latency

                A failed request counts as infinitely slow. Where fewer were sent than offered, the machine was saturated
                and the load was closed-loop.

                %s

                ## Resources

                RSS, heap, threads and tasks are the peaks of the samples.

                %s

                ## Scenarios

                Several scenarios are meant to fail requests, and the gates say whether they failed in the right way. A and B
                have no 3 s deadline, so they wait out a stall. During a restart, a refused connection counts as no reply.

                %s

                ## Environment

                %s
                """.formatted(
                        profile.description(),
                        measurements.runs().size(),
                        profile.runs().size(),
                        gates(),
                        tables.latency(),
                        tables.resources(),
                        tables.scenarios(),
                        tables.environments());
        if (profile != Profile.FULL) {
            Plots plots = new Plots(measurements);
            plots.goodput(directory.resolve("goodput.png"));
            plots.memory(directory.resolve("memory.png"));
            text +=
                    "\n## Plots\n\n![Goodput against offered load](goodput.png)\n\n![Memory against concurrency](memory.png)\n";
        }
        Files.writeString(directory.resolve("README.md"), text);
    }
}
