package io.shenyu.executor.carrierbench;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One figure in each repetition. */
record Series(List<Double> values) {
    static final String MET = "met";
    static final String MISSED = "missed";

    private static final int FEWEST_REPETITIONS = 3;

    static Series of(DoubleStream values) {
        return new Series(values.boxed().toList());
    }

    Series combine(Series other, DoubleBinaryOperator operator) {
        return of(IntStream.range(0, Math.min(values.size(), other.values.size()))
                .mapToDouble(i -> operator.applyAsDouble(values.get(i), other.values.get(i))));
    }

    Series minus(Series other) {
        return combine(other, (left, right) -> left - right);
    }

    Series allAt(double value) {
        return new Series(Collections.nCopies(values.size(), value));
    }

    /** Judges the claim that this figure is at least the other. */
    String atLeast(Series other) {
        if (Math.min(values.size(), other.values.size()) < FEWEST_REPETITIONS) {
            return "too few runs";
        }
        if (Collections.min(values) >= Collections.max(other.values)) {
            return MET;
        }
        return Collections.max(values) < Collections.min(other.values) ? MISSED : "lost in noise";
    }

    @Override
    public String toString() {
        if (values.isEmpty()) {
            return "not run";
        }
        List<Double> sorted = values.stream().sorted().toList();
        double median = (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
        String number = Math.abs(median) < 100 ? "%.1f" : "%.0f";
        return String.format(
                Locale.ROOT,
                number + " (" + number + " to " + number + ")",
                median,
                sorted.getFirst(),
                sorted.getLast());
    }
}
