package io.shenyu.executor.study.plan;

import static io.shenyu.executor.study.plan.Configuration.A;
import static io.shenyu.executor.study.plan.Configuration.B;
import static io.shenyu.executor.study.plan.Configuration.C;
import static io.shenyu.executor.study.plan.Configuration.D;
import static io.shenyu.executor.study.plan.Configuration.D25;
import static io.shenyu.executor.study.plan.Configuration.F;

import io.shenyu.executor.ExecutionMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Which runs a study has, and how long their cells are. */
public enum Profile {
    FULL("Full protocol: one cell to a JVM, two minutes of warm-up, five of measurement, five repetitions."),
    SHORT("Short profile: cells of a few seconds that share a JVM, the C1 compiler only, three repetitions of the grid"
            + " and one of the scenarios. It shows large differences and faults, and cannot settle small differences."),
    SMOKE("Smoke test of the harness: its figures mean nothing.");

    private static final Cell PINS = Cell.atConcurrency(Scenario.PINS, 64, 100, 0, 1000);
    private static final Cell PINS_AT_FULL_LOAD = Cell.atConcurrency(Scenario.PINS, 1024, 1000, 5000, 15_000);
    private static final Cell AFTERWARDS = Cell.atConcurrency(Scenario.AFTERWARDS, 10, 100, 0, 1000);

    /** The stalled and the stubborn cell each offer more calls than slots and queue hold, before the first deadline. */
    private static final List<Cell> SCENARIOS = List.of(
            new Cell(Scenario.EVENTS, 50, 400, 0, 2500),
            new Cell(Scenario.CPU_BOUND, 300, 1, 500, 1000),
            new Cell(Scenario.REFUSED, 100, 100, 0, 1500),
            new Cell(Scenario.LEAVING, 200, 600, 0, 1000),
            new Cell(Scenario.STALLED, 650, 3500, 0, 2750),
            new Cell(Scenario.STUBBORN, 650, 3500, 0, 2750),
            new Cell(Scenario.RESTART, 100, 500, 0, 6000),
            AFTERWARDS);

    private final String description;

    Profile(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    /** On a few cores the optimising compiler is busy for minutes, and cells of seconds would measure only its progress. */
    public List<String> flags() {
        return this == FULL ? List.of() : List.of("-XX:TieredStopAtLevel=1");
    }

    public List<Run> runs() {
        List<Run> runs = new ArrayList<>();
        List<Configuration> order = new ArrayList<>(this == FULL ? List.of(C, D) : List.of(A, B, C, D, D25));
        for (int repetition = 1; repetition <= repetitions(); repetition++) {
            for (Configuration configuration : order) {
                runs.add(new Run(configuration, repetition, cells(configuration, repetition)));
            }
            // A drift of the machine must not always favour the same configuration.
            Collections.rotate(order, 1);
        }
        if (this != FULL) {
            runs.add(new Run(F, 1, List.of(Cell.warmUp(Scenario.RPC, 2000), AFTERWARDS)));
        }
        return runs;
    }

    private int repetitions() {
        return switch (this) {
            case FULL -> 5;
            case SHORT -> 3;
            case SMOKE -> 1;
        };
    }

    private List<Cell> cells(Configuration configuration, int repetition) {
        List<Cell> cells = new ArrayList<>(comparedCells());
        if (configuration.resolvedMode() == ExecutionMode.VIRTUAL) {
            cells.add(this == FULL ? PINS_AT_FULL_LOAD : PINS);
        }
        if (this != FULL && repetition == 1) {
            cells.addAll(SCENARIOS);
        }
        return cells;
    }

    private List<Cell> comparedCells() {
        return switch (this) {
            case FULL -> List.of(Cell.atConcurrency(Scenario.RPC, 1024, 1000, 120_000, 300_000));
            case SHORT -> grid(8000, List.of(1, 64, 256, 1024), List.of(1000, 100, 10));
            case SMOKE -> grid(4000, List.of(64, 1024), List.of(1000));
        };
    }

    /** Concurrency only rises, so no cell inherits threads or memory from a wider one. */
    private static List<Cell> grid(int warmUpMillis, List<Integer> concurrencies, List<Integer> delays) {
        List<Cell> cells = new ArrayList<>();
        cells.add(Cell.warmUp(Scenario.NON_BLOCKING, warmUpMillis / 4));
        cells.add(Cell.warmUp(Scenario.RPC, warmUpMillis * 3 / 4));
        for (int concurrency : concurrencies) {
            for (int delay : delays) {
                cells.add(Cell.atConcurrency(Scenario.RPC, concurrency, delay, delay + 200, 1000));
            }
            if (concurrency == 64) {
                // No large pool of threads is about to retire.
                cells.add(new Cell(Scenario.NON_BLOCKING, 500, 10, 500, 2000));
            }
        }
        return cells;
    }
}
