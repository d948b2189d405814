package io.shenyu.executor.benchmarks;

import io.shenyu.executor.benchmarks.Workload.Metric;
import io.shenyu.executor.benchmarks.Workload.Target;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.openjdk.jmh.util.Statistics;

/** Turns a directory of results into Markdown: the targets, then a table for each workload. */
final class Report {
    private final StringBuilder text = new StringBuilder();

    private Report() {}

    static String of(Path directory) throws IOException {
        List<Scores> tables = new ArrayList<>();
        for (Workload workload : Plan.WORKLOADS) {
            for (int jdk : Plan.BOTH_JDKS) {
                tables.add(new Scores(directory, workload, jdk));
            }
        }
        tables.removeIf(scores -> scores.attempted().isEmpty());

        var report = new Report();
        report.text.append("""
                Figures are medians, with the range of the iterations in brackets. A ratio above 1 is better than the best
                peer. A floor lacks our guarantees, and never counts as a peer.

                """);
        tables.stream()
                .flatMap(Scores::jvms)
                .distinct()
                .forEach(jvm -> report.text.append("- ").append(jvm).append('\n'));
        report.table("Targets", List.of("Workload", "JDK", "Peer", "Ours", "Ratio", "Target", "Met"));
        tables.forEach(scores -> scores.workload.targets().forEach(target -> report.target(scores, target)));
        tables.forEach(report::details);
        return report.text.toString();
    }

    private void target(Scores scores, Target target) {
        String ours = target.contender();
        if (scores.attempted().contains(ours)) {
            Optional<String> peer = target.peer().or(scores::bestPeer);
            row(List.of(
                    scores.workload.name() + ", "
                            + scores.workload.metrics().getFirst().heading(),
                    String.valueOf(scores.jdk),
                    peer.map(name -> name + " " + number(scores.median(name))).orElse("-"),
                    ours + " " + number(scores.median(ours)),
                    peer.map(name -> number(scores.advantage(ours, name))).orElse("-"),
                    target.text(),
                    verdict(scores, target)));
        }
    }

    private static String verdict(Scores scores, Target target) {
        if (!scores.missing().isEmpty()) {
            return "not judged without " + String.join(", ", scores.missing());
        }
        return target.isMet().test(scores) ? "yes" : "**no**";
    }

    private void details(Scores scores) {
        List<Metric> metrics = scores.workload.metrics();
        table(
                scores.workload.title() + " (JDK " + scores.jdk + ")",
                cells("Contender", metrics.stream().map(Metric::heading), "Ratio"));
        for (String contender : scores.attempted()) {
            row(cells(
                    contender,
                    metrics.stream().map(metric -> figure(scores.samples(contender, metric.key()))),
                    scores.hasFailed(contender) ? "**failed**" : number(scores.advantage(contender))));
        }
    }

    private void table(String title, List<String> headings) {
        text.append("\n### ").append(title).append("\n\n");
        row(headings);
        text.append("|---".repeat(headings.size())).append("|\n");
    }

    private void row(List<String> cells) {
        text.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    private static List<String> cells(String first, Stream<String> middle, String last) {
        return Stream.concat(Stream.concat(Stream.of(first), middle), Stream.of(last))
                .toList();
    }

    private static String figure(Statistics samples) {
        String median = number(samples.getPercentile(50));
        return samples.getN() < 2
                ? median
                : median + " (" + number(samples.getMin()) + "-" + number(samples.getMax()) + ")";
    }

    private static String number(double value) {
        return Double.isFinite(value)
                ? new BigDecimal(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString()
                : "-";
    }
}
