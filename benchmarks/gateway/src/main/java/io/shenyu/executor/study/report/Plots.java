package io.shenyu.executor.study.report;

import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Scenario;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.CombinedRangeXYPlot;
import org.jfree.chart.plot.DefaultDrawingSupplier;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.chart.title.TextTitle;
import org.jfree.data.xy.YIntervalSeries;
import org.jfree.data.xy.YIntervalSeriesCollection;

/** Draws the grid: medians, with bars from the least to the greatest run. */
record Plots(Measurements measurements) {
    /** From the Okabe-Ito palette, which stays distinct under colour blindness. */
    private static final List<Color> COLOURS = List.of(
            new Color(0x999999), new Color(0xE69F00), new Color(0x0072B2), new Color(0x009E73), new Color(0xCC79A7));

    void goodput(Path file) throws IOException {
        CombinedRangeXYPlot panels = new CombinedRangeXYPlot(new NumberAxis("Correct replies a second"));
        for (int delay : List.of(10, 100, 1000)) {
            XYPlot panel = plot(
                    delay, Cell::rate, Quantity.GOODPUT, logAxis("Offered a second, %d ms calls".formatted(delay)));
            panels.add(panel);
            panels.setFixedLegendItems(panel.getLegendItems());
        }
        save(file, "Goodput against offered load", panels);
    }

    /** Only the slowest calls reach every concurrency without saturating a small machine. */
    void memory(Path file) throws IOException {
        XYPlot plot = plot(1000, Cell::concurrency, Quantity.RSS, new NumberAxis("Calls in flight, of 1000 ms each"));
        plot.setRangeAxis(new NumberAxis("Peak RSS in MiB, with equal heaps"));
        save(file, "Memory against concurrency", plot);
    }

    @SuppressWarnings("EnumOrdinal") // A configuration keeps its colour and shape when others are missing.
    private XYPlot plot(int delayMillis, ToIntFunction<Cell> x, Quantity y, ValueAxis xAxis) {
        Map<Configuration, YIntervalSeries> lines = new EnumMap<>(Configuration.class);
        for (Cell cell : measurements.cells(c -> c.scenario() == Scenario.RPC && c.delayMillis() == delayMillis)) {
            for (Configuration configuration : measurements.configurations(cell)) {
                Spread spread = measurements.spread(cell, configuration, y);
                lines.computeIfAbsent(configuration, c -> new YIntervalSeries(c.label()))
                        .add(x.applyAsInt(cell), spread.median(), spread.min(), spread.max());
            }
        }
        YIntervalSeriesCollection dataset = new YIntervalSeriesCollection();
        XYErrorRenderer renderer = new XYErrorRenderer();
        renderer.setDefaultLinesVisible(true);
        renderer.setDrawXError(false);
        renderer.setDefaultShapesFilled(false); // so that equal figures do not hide each other
        lines.forEach((configuration, line) -> {
            renderer.setSeriesPaint(dataset.getSeriesCount(), COLOURS.get(configuration.ordinal()));
            renderer.setSeriesShape(
                    dataset.getSeriesCount(), DefaultDrawingSupplier.DEFAULT_SHAPE_SEQUENCE[configuration.ordinal()]);
            dataset.addSeries(line);
        });
        return new XYPlot(dataset, xAxis, null, renderer);
    }

    private static LogAxis logAxis(String label) {
        LogAxis axis = new LogAxis(label);
        axis.setTickUnit(new NumberTickUnit(1));
        axis.setNumberFormatOverride(NumberFormat.getIntegerInstance(Locale.ROOT));
        return axis;
    }

    private void save(Path file, String title, XYPlot plot) throws IOException {
        JFreeChart chart = new JFreeChart(title, plot);
        chart.setBackgroundPaint(Color.WHITE);
        chart.addSubtitle(new TextTitle(
                measurements.runs().get(0).profile().description(), new Font(Font.SANS_SERIF, Font.PLAIN, 11)));
        ChartUtils.saveChartAsPNG(file.toFile(), chart, 1000, 480);
    }
}
