package io.shenyu.executor.study.plan;

import static io.shenyu.executor.study.plan.Route.DUBBO;
import static io.shenyu.executor.study.plan.Route.GRPC;
import static io.shenyu.executor.study.plan.Route.HTTP;

import io.shenyu.executor.harness.Turn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Which rounds a study has, and how long their cells are. */
public enum Profile {
    /** The cells that a target judges, each for long enough. */
    GATES(5, 25_000, 1000, 20_000, 10_000),
    /** Every cell, for long enough to show faults and large differences. */
    SHORT(3, 1200, 300, 1200, 10_000),
    /** Checks the study itself: its figures mean nothing. */
    SMOKE(1, 500, 100, 500, 4000);

    private final int repetitions;
    private final int warmUpMillis;
    private final int rampMillis;
    private final int windowMillis;
    private final int coldMillis;

    Profile(int repetitions, int warmUpMillis, int rampMillis, int windowMillis, int coldMillis) {
        this.repetitions = repetitions;
        this.warmUpMillis = warmUpMillis;
        this.rampMillis = rampMillis;
        this.windowMillis = windowMillis;
        this.coldMillis = coldMillis;
    }

    public List<Round> rounds(List<Configuration> configurations) {
        List<Configuration> ours =
                configurations.stream().filter(Configuration::hasStarter).toList();
        List<Round> rounds = new ArrayList<>();
        // On a few cores the optimising compiler is busy for long, and cells of a second would measure its progress.
        rounds.add(new Round("warm", configurations, Limits.DEFAULT, this == GATES, warmCells()));
        for (int repetition = 1; repetition <= repetitions; repetition++) {
            for (Route route : this == GATES ? List.of(GRPC) : List.of(GRPC, DUBBO)) {
                String name = "cold-" + route.name().toLowerCase(Locale.ROOT) + "-" + repetition;
                rounds.add(new Round(name, order(ours, repetition), Limits.AMPLE, true, coldCells(route)));
            }
        }
        rounds.add(new Round("faults", ours, Limits.TIGHT, false, faultCells()));
        rounds.removeIf(round -> round.configurations().isEmpty());
        return rounds;
    }

    private List<Configuration> order(List<Configuration> configurations, int repetition) {
        return Turn.interleave(configurations, repetitions).stream()
                .filter(turn -> turn.repetition() == repetition)
                .map(Turn::contender)
                .toList();
    }

    /** The runs share their gateways, since a warm-up takes nearly as long as a run. */
    private List<Cell> warmCells() {
        List<Cell> cells = new ArrayList<>();
        for (Route route : List.of(GRPC, DUBBO, HTTP)) {
            cells.add(new Cell(Scenario.WARM_UP, route, 20_000, 0, 16, 0, warmUpMillis));
        }
        measuredCells().forEach(cell -> cells.addAll(Collections.nCopies(repetitions, cell)));
        return cells;
    }

    /** Only gRPC holds a thread for each call. It comes late, so that no other cell's RSS counts those. */
    private List<Cell> measuredCells() {
        List<Cell> cells = new ArrayList<>();
        cells.add(http(Scenario.STEADY));
        cells.add(new Cell(Scenario.FLAT_OUT, HTTP, 50_000, 0, 32, rampMillis, windowMillis));
        cells.add(new Cell(Scenario.FLAT_OUT, DUBBO, 50_000, 10, 192, rampMillis, windowMillis));
        cells.add(Cell.holding(Scenario.STEADY, GRPC, 128, 100, rampMillis + 100, windowMillis));
        cells.add(http(Scenario.BESIDE_SILENT_GRPC));
        if (this != GATES) {
            cells.add(http(Scenario.BESIDE_SILENT_DUBBO));
        }
        return cells;
    }

    private List<Cell> coldCells(Route route) {
        return List.of(
                Cell.holding(Scenario.COLD, route, 1024, 1000, 0, coldMillis),
                Cell.holding(Scenario.STEADY, route, 1024, 1000, rampMillis + 1000, Math.max(windowMillis, 2000)));
    }

    private Cell http(Scenario scenario) {
        return new Cell(scenario, HTTP, 250, 10, 128, rampMillis, Math.max(windowMillis, 2000));
    }

    private static List<Cell> faultCells() {
        List<Cell> cells = new ArrayList<>();
        for (Route route : List.of(DUBBO, GRPC)) {
            cells.add(new Cell(Scenario.WARM_UP, route, 200, 0, 8, 0, 300));
            cells.add(Cell.burst(Scenario.OVERLOAD, route, 300, 600, 400));
            cells.add(Cell.burst(Scenario.STALLED, route, 300, Cell.SILENT, 400));
            cells.add(Cell.burst(Scenario.LEAVING, route, 200, 1800, 500));
            cells.add(
                    Cell.burst(Scenario.REFUSED, route == GRPC ? Route.GRPC_REFUSED : Route.DUBBO_REFUSED, 50, 0, 200));
            cells.add(Cell.burst(Scenario.AFTERWARDS, route, 100, 10, 200));
        }
        return cells;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
