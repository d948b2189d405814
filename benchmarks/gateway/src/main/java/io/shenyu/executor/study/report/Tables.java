package io.shenyu.executor.study.report;

import io.shenyu.executor.study.data.Environment;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.data.RunData;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The report's Markdown tables. */
record Tables(Measurements measurements) {
    private static final Predicate<Cell> COMPARED =
            cell -> cell.scenario() == Scenario.RPC || cell.scenario() == Scenario.NON_BLOCKING;

    static String gates(String kind, List<Judgement> judgements) {
        return table(
                List.of(kind, "Verdict", "Evidence"),
                judgements.stream().map(j -> List.of(j.gate(), j.verdict().text(), j.evidence())));
    }

    String latency() {
        return figures(
                COMPARED,
                Quantity.OFFERED,
                Quantity.SENT,
                Quantity.GOODPUT,
                Quantity.FAILED,
                Quantity.P50,
                Quantity.P95,
                Quantity.P99,
                Quantity.SEND_LAG);
    }

    String resources() {
        return figures(
                COMPARED,
                Quantity.CPU,
                Quantity.RSS,
                Quantity.HEAP,
                Quantity.HEAP_AFTER_GC,
                Quantity.ALLOCATION,
                Quantity.GC_COUNT,
                Quantity.GC_TIME,
                Quantity.THREADS,
                Quantity.ACTIVE,
                Quantity.PENDING,
                Quantity.PROVIDER_CPU,
                Quantity.GENERATOR_CPU);
    }

    String scenarios() {
        return figures(
                COMPARED.negate(),
                Quantity.REQUESTS,
                Quantity.count("Correct", Outcome.CORRECT),
                Quantity.count("Wrong", Outcome.WRONG),
                Quantity.count("503", Outcome.REJECTED),
                Quantity.count("504", Outcome.TIMED_OUT),
                Quantity.count("Error", Outcome.ERROR),
                Quantity.count("No reply", Outcome.NO_REPLY),
                Quantity.CALLS,
                Quantity.DUPLICATES,
                Quantity.P99,
                Quantity.ACTIVE,
                Quantity.PENDING,
                Quantity.THREADS,
                Quantity.PINS);
    }

    String environments() {
        return table(
                List.of("Configuration", "Commit", "JDK", "Machine", "Payload", "Libraries"),
                measurements.runs().stream().map(Tables::environment).distinct());
    }

    private static List<String> environment(RunData run) {
        Environment environment = run.environment();
        return List.of(
                run.configuration().label(),
                run.commit(),
                environment.jdk(),
                environment.os() + ", " + environment.cores() + " cores",
                run.payloadBytes() + " bytes",
                environment.libraries().entrySet().stream()
                        .map(library -> library.getKey() + " " + library.getValue())
                        .collect(Collectors.joining(", ")));
    }

    private String figures(Predicate<Cell> wanted, Quantity... columns) {
        List<String> headings = new ArrayList<>(List.of("Cell", "Configuration"));
        Stream.of(columns).map(Quantity::heading).forEach(headings::add);
        List<List<String>> rows = new ArrayList<>();
        for (Cell cell : measurements.cells(wanted)) {
            for (Configuration configuration : measurements.configurations(cell)) {
                List<String> row = new ArrayList<>(List.of(cell.label(), configuration.name()));
                for (Quantity column : columns) {
                    row.add(measurements.spread(cell, configuration, column).format(column.decimals()));
                }
                rows.add(row);
            }
        }
        return table(headings, rows.stream());
    }

    private static String table(List<String> headings, Stream<List<String>> rows) {
        return Stream.concat(Stream.of(headings, Collections.nCopies(headings.size(), "---")), rows)
                .map(row -> "| " + String.join(" | ", row) + " |")
                .collect(Collectors.joining("\n"));
    }
}
