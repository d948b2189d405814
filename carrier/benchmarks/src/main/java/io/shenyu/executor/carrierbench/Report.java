package io.shenyu.executor.carrierbench;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The Markdown report: the targets, then every figure. */
record Report(List<Cell> cells) {

    String markdown(String setup) {
        var gaps = new StringBuilder(header(
                "Handler",
                "Rate",
                "Figure",
                "Our gain, µs",
                "Our gap closed, %",
                "Micronaut's gain, µs",
                "Micronaut's gap closed, %",
                "Half the gap",
                "Larger share than Micronaut",
                "Larger gain than Micronaut"));
        var jdbc = new StringBuilder(
                header("Rate", "Figure", "Our gain, µs", "Micronaut's gain, µs", "No worse than the JDK"));
        var nio = new StringBuilder(header("Rate", "Figure", "Gain on NIO, µs", "Gain on epoll, µs"));
        var figures = new StringBuilder();
        for (Handler handler :
                cells.stream().map(Cell::handler).distinct().sorted().toList()) {
            for (int rate : handler.rates()) {
                var here = new Report(cells.stream()
                        .filter(cell -> cell.handler() == handler && cell.rate() == rate)
                        .toList());
                if (here.cells.isEmpty()) {
                    continue;
                }
                figures.append("\n### " + handler + ", " + rate + " requests a second\n\n" + here.figures());
                for (String name : List.of("CPU", "p50")) {
                    ToDoubleFunction<Cell> figure = name.equals("CPU") ? Cell::cpu : Cell::p50;
                    Stack ours = here.stack(figure, Contender.REACTIVE, Contender.JDK, Contender.CARRIER);
                    Stack theirs = here.stack(
                            figure, Contender.MICRONAUT_REACTIVE, Contender.MICRONAUT_JDK, Contender.MICRONAUT_CARRIER);
                    if (handler == Handler.POSTGRES) {
                        jdbc.append(row(rate, name, ours.gain(), theirs.gain(), ours.jdk.atLeast(ours.carrier)));
                    } else {
                        gaps.append(row(
                                handler,
                                rate,
                                name,
                                ours.gain(),
                                ours.closed(),
                                theirs.gain(),
                                theirs.closed(),
                                ours.hasGap()
                                        ? ours.closed().atLeast(ours.closed().allAt(50))
                                        : ours.withoutGap(),
                                !ours.hasGap()
                                        ? ours.withoutGap()
                                        : !theirs.hasGap()
                                                ? theirs.withoutGap()
                                                : ours.closed().atLeast(theirs.closed()),
                                ours.gain().atLeast(theirs.gain())));
                    }
                    if (handler == Handler.AT_ONCE) {
                        nio.append(row(
                                rate,
                                name,
                                here.series(Contender.JDK_NIO, figure)
                                        .minus(here.series(Contender.CARRIER_NIO, figure)),
                                ours.gain()));
                    }
                }
            }
        }
        return """
                # Event-loop carrier: results

                %s
                Each figure is a median, with the range of the repetitions. A gain is what a carrier saves against the JDK's
                scheduler on the same stack; the gap lies between that scheduler and the reactive handler. A target is met or
                missed only if the ranges do not overlap.

                ## Targets

                %s
                ## JDBC

                %s
                ## NIO, for the handler that returns at once

                %s
                ## All figures
                %s""".formatted(setup, gaps, jdbc, nio, figures);
    }

    private String figures() {
        var table = new StringBuilder(header(
                "Contender",
                "Achieved rate",
                "p50, µs",
                "p99, µs",
                "CPU, µs/request",
                "Switches/request",
                "Compiler, µs/request",
                "Bunched, %",
                "Attempts",
                "Warmed until quiet",
                "Errors"));
        for (Contender who :
                cells.stream().map(Cell::contender).distinct().sorted().toList()) {
            List<Cell> own = of(who).toList();
            table.append(row(
                    who,
                    series(who, Cell::achieved),
                    series(who, Cell::p50),
                    series(who, Cell::p99),
                    series(who, Cell::cpu),
                    series(who, Cell::switches),
                    series(who, Cell::compiler),
                    series(who, Cell::bunched),
                    series(who, Cell::attempt),
                    own.stream().filter(Cell::warmedUntilQuiet).count() + " of " + own.size(),
                    own.stream().mapToLong(Cell::errors).sum()));
        }
        return table.toString();
    }

    private Stream<Cell> of(Contender contender) {
        return cells.stream()
                .filter(cell -> cell.contender() == contender)
                .sorted(Comparator.comparingInt(Cell::repetition));
    }

    private Series series(Contender contender, ToDoubleFunction<Cell> figure) {
        return Series.of(of(contender).mapToDouble(figure));
    }

    private Stack stack(ToDoubleFunction<Cell> figure, Contender reactive, Contender jdk, Contender carrier) {
        return new Stack(series(reactive, figure), series(jdk, figure), series(carrier, figure));
    }

    private static String header(String... titles) {
        return row((Object[]) titles) + "|---".repeat(titles.length) + "|\n";
    }

    private static String row(Object... values) {
        return Stream.of(values).map(String::valueOf).collect(joining(" | ", "| ", " |\n"));
    }

    private record Stack(Series reactive, Series jdk, Series carrier) {
        Series gain() {
            return jdk.minus(carrier);
        }

        Series closed() {
            return gain().combine(jdk.minus(reactive), (gain, gap) -> 100 * gain / gap);
        }

        /** A share of a gap means nothing unless the gap itself stands out from the noise. */
        boolean hasGap() {
            return jdk.atLeast(reactive).equals(Series.MET);
        }

        String withoutGap() {
            String verdict = jdk.atLeast(reactive);
            return verdict.equals(Series.MISSED) ? "no gap" : verdict;
        }
    }
}
