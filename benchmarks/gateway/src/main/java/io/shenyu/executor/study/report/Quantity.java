package io.shenyu.executor.study.report;

import io.shenyu.executor.study.data.CellData;
import io.shenyu.executor.study.data.Outcome;
import io.shenyu.executor.study.data.Sample;
import java.util.function.ToDoubleFunction;

/** A figure derived from one cell of one run: a column of the tables. */
record Quantity(String heading, int decimals, ToDoubleFunction<CellData> value) {
    private static final double MIB = 1 << 20;

    static final Quantity OFFERED = new Quantity("Offered/s", 0, c -> c.cell().rate());
    static final Quantity SENT = new Quantity("Sent/s", 0, CellData::sentPerSecond);
    static final Quantity GOODPUT = new Quantity("Goodput/s", 0, CellData::goodput);
    static final Quantity FAILED = new Quantity("Failed %", 1, c -> 100 - 100 * c.goodput() / c.sentPerSecond());
    static final Quantity P50 = percentile(50);
    static final Quantity P95 = percentile(95);
    static final Quantity P99 = percentile(99);
    static final Quantity SEND_LAG =
            new Quantity("Send lag p99, ms", 0, c -> c.replies().sendLagMicros() / 1e3);

    static final Quantity CPU =
            new Quantity("CPU, % of a core", 0, c -> c.perSecond(c.inWindow(Sample::cpuMillis)) / 10);
    static final Quantity PROVIDER_CPU =
            new Quantity("Provider CPU, %", 0, c -> c.perSecond(c.otherCpu().providerMillis()) / 10);
    static final Quantity GENERATOR_CPU =
            new Quantity("Generator CPU, %", 0, c -> c.perSecond(c.otherCpu().generatorMillis()) / 10);
    static final Quantity RSS = new Quantity("RSS, MiB", 0, c -> c.peak(Sample::rssBytes) / MIB);
    static final Quantity HEAP = new Quantity("Heap, MiB", 0, c -> c.peak(Sample::heapBytes) / MIB);
    static final Quantity HEAP_AFTER_GC =
            new Quantity("Heap after GC, MiB", 0, c -> c.peak(Sample::heapAfterGcBytes) / MIB);
    static final Quantity ALLOCATION =
            new Quantity("Allocation, MiB/s", 1, c -> c.perSecond(c.inWindow(Sample::allocatedBytes)) / MIB);
    static final Quantity GC_COUNT = new Quantity("GCs", 0, c -> c.inWindow(Sample::gcCount));
    static final Quantity GC_TIME = new Quantity("GC, ms/s", 1, c -> c.perSecond(c.inWindow(Sample::gcMillis)));
    static final Quantity THREADS = new Quantity("Threads", 0, c -> c.peak(Sample::threads));
    static final Quantity ACTIVE = new Quantity("Active", 0, c -> c.peak(Sample::active));
    static final Quantity PENDING = new Quantity("Pending", 0, c -> c.peak(Sample::pending));
    static final Quantity PINS = new Quantity("Pins", 0, Quantity::pins);

    static final Quantity REQUESTS = new Quantity("Sent", 0, c -> c.replies().sent());
    static final Quantity CALLS =
            new Quantity("Provider calls", 0, c -> c.provider().calls());
    static final Quantity DUPLICATES =
            new Quantity("Duplicates", 0, c -> c.provider().duplicates());

    static Quantity count(String heading, Outcome outcome) {
        return new Quantity(heading, 0, c -> c.replies().count(outcome));
    }

    private static Quantity percentile(int percentile) {
        return new Quantity("p" + percentile + ", ms", 1, c -> c.replies().percentileMillis(percentile));
    }

    private static double pins(CellData cell) {
        Long before = cell.before().pins();
        Long after = cell.after().pins();
        return before == null || after == null ? Double.NaN : after - before;
    }
}
