package io.shenyu.executor.study.data;

import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Limits;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * Everything recorded in one cell of one gateway.
 *
 * @param window from the opening of the window to its closing
 * @param tasks before the load, beside each sample unless the cell is compared, and when the gateway has had time to be idle
 * @param usage from idle to idle
 * @param loggedErrors how often ShenYu logged each exception as the cause of an error reply
 * @param threads by kind, in a cold cell
 * @param othersCpuPercent what the generator and the providers used of a core in the window
 */
public record CellData(
        String round,
        Configuration configuration,
        Limits limits,
        Cell cell,
        ClientCounts client,
        ProviderCounts provider,
        List<Sample> window,
        List<Tasks> tasks,
        Usage usage,
        Map<String, Long> loggedErrors,
        Map<String, ThreadTime> threads,
        double othersCpuPercent) {

    public double peak(ToDoubleFunction<Sample> gauge) {
        return window.stream().mapToDouble(gauge).max().orElseThrow();
    }

    public double percentOfWindow(ToDoubleFunction<Sample> millis) {
        return Sample.percent(window.getFirst(), window.getLast(), millis);
    }

    /** How much a meter grew from idle to idle. */
    public long inCell(ToLongFunction<Tasks> meter) {
        return meter.applyAsLong(tasks.getLast()) - meter.applyAsLong(tasks.getFirst());
    }

    @Override
    public String toString() {
        return round + " " + configuration + " " + cell;
    }
}
