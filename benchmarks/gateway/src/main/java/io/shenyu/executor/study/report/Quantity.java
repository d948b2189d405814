package io.shenyu.executor.study.report;

import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.data.Sample;
import io.shenyu.executor.study.data.Tasks;
import java.util.function.ToDoubleFunction;

/** A figure derived from one cell of one gateway: a column of the tables. */
record Quantity(String heading, ToDoubleFunction<CellData> value) implements ToDoubleFunction<CellData> {
    static final Quantity OFFERED = new Quantity("Offered/s", it -> it.cell().rate());
    static final Quantity GOODPUT = new Quantity("Goodput/s", it -> it.client().goodput());
    static final Quantity P50 =
            new Quantity("p50, ms", it -> it.client().window().p50Millis());
    static final Quantity P95 =
            new Quantity("p95, ms", it -> it.client().window().p95Millis());
    static final Quantity P99 =
            new Quantity("p99, ms", it -> it.client().window().p99Millis());
    static final Quantity FAILED =
            new Quantity("Failed, %", it -> it.client().all().failedPercent());
    static final Quantity SENT = new Quantity("Sent", it -> it.client().all().sent());

    static final Quantity CPU = new Quantity("CPU, %", it -> it.percentOfWindow(Sample::cpuMillis));
    static final Quantity OTHERS_CPU = new Quantity("Others' CPU, %", CellData::othersCpuPercent);
    static final Quantity GC = new Quantity("GC pauses, %", it -> it.percentOfWindow(Sample::gcPauseMillis));
    static final Quantity RSS = new Quantity("RSS, MiB", it -> it.peak(Sample::rssMib));
    static final Quantity HEAP = new Quantity("Heap after GC, MiB", it -> it.peak(Sample::heapAfterGcMib));
    static final Quantity ALLOCATION = new Quantity(
            "Allocated, KiB a request",
            it -> it.usage().allocatedBytes() / 1024 / it.client().all().sent());
    static final Quantity PINNED = new Quantity("Pinned, ms", it -> it.usage().pinnedMillis());
    static final Quantity THREADS = new Quantity("Threads", it -> it.peak(Sample::threads));

    static final Quantity ACTIVE = peak("Most active", Tasks::active);
    static final Quantity PENDING = peak("Most pending", Tasks::pending);
    static final Quantity CALLS =
            new Quantity("Provider's calls", it -> it.provider().calls());
    static final Quantity PEAK =
            new Quantity("Most at the provider", it -> it.provider().peak());
    static final Quantity CANCELLED =
            new Quantity("Cancelled there", it -> it.provider().cancelled());

    static Quantity count(String heading, Outcome outcome) {
        return new Quantity(heading, it -> it.client().all().count(outcome));
    }

    private static Quantity peak(String heading, ToDoubleFunction<Tasks> gauge) {
        return new Quantity(
                heading, it -> it.tasks().stream().mapToDouble(gauge).max().orElseThrow());
    }

    @Override
    public double applyAsDouble(CellData data) {
        return value.applyAsDouble(data);
    }

    @Override
    public String toString() {
        return heading;
    }
}
