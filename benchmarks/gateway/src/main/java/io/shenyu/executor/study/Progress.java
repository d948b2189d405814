package io.shenyu.executor.study;

import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Run;
import java.util.List;

/** Prints a line for each finished cell, with an estimate of the time left. */
final class Progress {
    private final long startNanos = System.nanoTime();
    private final long plannedMillis;
    private long doneMillis;

    Progress(List<Run> runs) {
        this.plannedMillis = runs.stream()
                .flatMap(run -> run.cells().stream())
                .mapToLong(Cell::durationMillis)
                .sum();
    }

    void finished(Run run, CellData data) {
        doneMillis += data.cell().durationMillis();
        double minutes = (System.nanoTime() - startNanos) / 60e9;
        System.out.printf(
                "%3d%%, %4.1f min gone, %4.1f left  %-5s %-28s %,d of %,d served%n",
                100 * doneMillis / plannedMillis,
                minutes,
                minutes * (plannedMillis - doneMillis) / doneMillis,
                run.name(),
                data.cell().label(),
                data.replies().count(Outcome.CORRECT),
                data.replies().sent());
    }
}
