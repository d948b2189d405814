package io.shenyu.executor.study.report;

import io.shenyu.executor.harness.Plot;
import io.shenyu.executor.harness.Spread;
import io.shenyu.executor.harness.Table;
import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Route;
import io.shenyu.executor.study.plan.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Judges what was recorded, and writes it up. */
public final class Report {
    private static final Predicate<Cell> COMPARED = in(Scenario::isCompared);
    private static final Predicate<Cell> COLD = in(Scenario.COLD::equals);
    private static final Predicate<Cell> FAULT =
            COMPARED.or(COLD).or(in(Scenario.WARM_UP::equals)).negate();
    private static final Quantity[] OUTCOMES = {
        Quantity.SENT,
        Quantity.FAILED,
        Quantity.count("503", Outcome.REJECTED),
        Quantity.count("504", Outcome.TIMED_OUT),
        Quantity.count("Other errors", Outcome.ERROR),
        Quantity.count("No reply", Outcome.NO_REPLY),
        Quantity.ACTIVE,
        Quantity.PENDING,
        Quantity.CALLS,
        Quantity.PEAK,
        Quantity.CANCELLED
    };

    private final Measurements measured;

    public Report(List<CellData> cells) {
        this.measured = new Measurements(cells);
    }

    private static Predicate<Cell> in(Predicate<Scenario> scenarios) {
        return cell -> scenarios.test(cell.scenario());
    }

    /** A failed safety gate is a fault; a missed target is a finding. */
    public boolean isSafe() {
        return Stream.of(SafetyGate.values()).allMatch(gate -> breaches(gate).isEmpty());
    }

    private List<String> breaches(SafetyGate gate) {
        return measured.all().stream()
                .filter(data -> gate.appliesTo(data) && !gate.holds(data))
                .map(CellData::toString)
                .toList();
    }

    public String verdicts() {
        var gates = new Table("Safety gate", "Verdict", "Evidence");
        for (SafetyGate gate : SafetyGate.values()) {
            long requests = measured.all().stream()
                    .filter(gate::appliesTo)
                    .mapToLong(it -> it.client().all().sent())
                    .sum();
            List<String> breaches = breaches(gate);
            if (breaches.isEmpty()) {
                gates.row(
                        gate, requests == 0 ? "not tested" : "passed", Spread.format((double) requests) + " requests");
            } else {
                gates.row(gate, "**failed**", String.join("; ", breaches));
            }
        }
        var targets = new Table("Target", "Cell", "Figures", "By the medians", "By every pairing of runs");
        Target.of(measured)
                .forEach(it -> targets.row(it.aim(), it.cell(), it.figures(), it.byMedians(), it.bySpread()));
        return gates + "\n" + targets;
    }

    /** Returns the report's file. */
    public Path write(Path folder, String setup) throws IOException {
        plot(Plot.logarithmic("Goodput of a ShenYu gateway", "Correct replies a second"), Quantity.GOODPUT)
                .save(folder.resolve("goodput.png"));
        plot(Plot.linear("Memory of a ShenYu gateway", "Peak RSS in MiB, with equal heaps"), Quantity.RSS)
                .save(folder.resolve("memory.png"));
        var cold = new ColdStart(measured, measured.cells(COLD));
        return Files.writeString(folder.resolve("README.md"), """
                # Gateway load study

                %s
                Each figure is the median of the runs, with the least and the greatest in brackets. A cell is named by its
                protocol and its provider's delay. `benchmarks/gateway/README.md` has the method.

                ## Gates and targets

                A failed safety gate is a fault; a missed target is a finding.

                %s
                ## Throughput and latency

                A request that failed or was cut off counts as infinitely slow. Where goodput is below what was offered
                and nothing failed, the gateway was saturated and its clients waited.

                %s
                ![Goodput](goodput.png)

                ## Resources

                CPU is in percent of one core; the others are the load generator and the providers. RSS, heap and threads
                are the peaks of the samples. Beside a silent route, the allocation includes that of its requests.

                %s
                ![Memory](memory.png)

                ## A cold gateway under full load

                %s
                A deadline begins only when an event loop hands the request over. A gateway whose loops fall behind fails
                nothing, and shows it here instead, as less goodput and more latency:

                %s
                Requests are counted by the second in which they were sent, and the gateway is seen at that second's end:

                %s
                Who had the cores, in seconds. A thread is waiting while it is ready to run and has no core; a virtual
                thread that waits for a carrier does not show here.

                %s
                ## Faults

                %s
                ## Other errors

                %s""".formatted(
                        setup,
                        verdicts(),
                        figures(
                                COMPARED,
                                Quantity.OFFERED,
                                Quantity.GOODPUT,
                                Quantity.FAILED,
                                Quantity.P50,
                                Quantity.P95,
                                Quantity.P99,
                                Quantity.PEAK),
                        figures(
                                COMPARED.or(COLD),
                                Quantity.CPU,
                                Quantity.OTHERS_CPU,
                                Quantity.RSS,
                                Quantity.HEAP,
                                Quantity.GC,
                                Quantity.ALLOCATION,
                                Quantity.PINNED,
                                Quantity.THREADS),
                        figures(COLD, OUTCOMES),
                        figures(COLD, Quantity.OFFERED, Quantity.GOODPUT, Quantity.P50, Quantity.P99),
                        cold.timeline(),
                        cold.threads(),
                        figures(FAULT, OUTCOMES),
                        errors()));
    }

    private Table figures(Predicate<Cell> wanted, Quantity... columns) {
        var table = new Table("Cell", "Gateway", List.of(columns));
        for (Cell cell : measured.cells(wanted)) {
            for (Configuration who : measured.configurations(cell)) {
                table.row(
                        cell,
                        who,
                        Stream.of(columns)
                                .map(it -> measured.spread(cell, who, it))
                                .toList());
            }
        }
        return table;
    }

    private Table errors() {
        var table = new Table("Run", "Times", "Reply, or cause in the log");
        for (CellData data : measured.all()) {
            for (var errors : List.of(data.client().errors(), data.loggedErrors())) {
                errors.forEach((text, times) -> table.row(data, times, "`" + text + "`"));
            }
        }
        return table;
    }

    private Plot plot(Plot plot, Quantity quantity) {
        for (Cell cell : measured.cells(COMPARED.and(it -> it.route() != Route.HTTP))) {
            for (Configuration who : measured.configurations(cell)) {
                plot.add(cell.toString(), who.toString(), measured.spread(cell, who, quantity));
            }
        }
        return plot;
    }
}
