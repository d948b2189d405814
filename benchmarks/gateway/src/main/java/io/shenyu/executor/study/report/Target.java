package io.shenyu.executor.study.report;

import static io.shenyu.executor.study.plan.Configuration.PLATFORM;
import static io.shenyu.executor.study.plan.Configuration.STOCK;
import static io.shenyu.executor.study.plan.Configuration.VIRTUAL;

import io.shenyu.executor.harness.Spread;
import io.shenyu.executor.harness.Verdict;
import io.shenyu.executor.study.plan.Cell;
import io.shenyu.executor.study.plan.Configuration;
import io.shenyu.executor.study.plan.Route;
import io.shenyu.executor.study.plan.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoublePredicate;
import java.util.function.Function;

/** An aim for the figures of one cell. The rule is given a way to judge a figure against a bound. */
record Target(String aim, Cell cell, String figures, Function<Judge, Verdict> rule) {

    interface Judge extends BiFunction<Spread, DoublePredicate, Verdict> {}

    /** Goes by the medians alone. */
    Verdict byMedians() {
        return rule.apply((figure, bound) -> Double.isNaN(figure.median())
                ? Verdict.TOO_FEW_RUNS
                : bound.test(figure.median()) ? Verdict.MET : Verdict.MISSED);
    }

    /** Settled only if every pairing of runs agrees. */
    Verdict bySpread() {
        return rule.apply(Verdict::of);
    }

    /** Returns the targets whose configurations were all measured. */
    static List<Target> of(Measurements measured) {
        List<Target> targets = new ArrayList<>();
        for (Cell cell : measured.cells(it -> true)) {
            List<Configuration> present = measured.configurations(cell);
            for (Configuration ours : List.of(PLATFORM, VIRTUAL)) {
                if (present.contains(ours) && cell.scenario().isBesideSilent()) {
                    Spread p99 = measured.spread(cell, ours, Quantity.P99);
                    targets.add(new Target(
                            ours + ": p99 under 50 ms", cell, p99 + " ms", judge -> judge.apply(p99, it -> it < 50)));
                } else if (present.containsAll(List.of(ours, STOCK))
                        && cell.scenario().isCompared()) {
                    var ratios = Ratios.of(measured, cell, ours, STOCK);
                    if (cell.route() == Route.HTTP) {
                        targets.add(
                                new Target(ours + ": within 5% of stock", cell, ratios.toString(), ratios::noWorse));
                    } else if (cell.route() == Route.DUBBO && cell.scenario() == Scenario.FLAT_OUT) {
                        targets.add(new Target(
                                ours + ": 95% of stock's goodput",
                                cell,
                                "goodput ×" + ratios.goodput,
                                ratios::sameGoodput));
                    } else if (cell.route() == Route.GRPC && cell.delayMillis() == 100) {
                        targets.add(new Target(
                                ours + ": 20 times stock's goodput",
                                cell,
                                "goodput ×" + ratios.goodput,
                                judge -> judge.apply(ratios.goodput, it -> it >= 20)));
                    }
                }
            }
            if (!present.containsAll(List.of(PLATFORM, VIRTUAL))) {
                continue;
            }
            if (cell.scenario().isCompared() && cell.route() != Route.HTTP) {
                var ratios = Ratios.of(measured, cell, VIRTUAL, PLATFORM);
                targets.add(new Target("promotion of virtual", cell, ratios.toString(), ratios::fasterOrLeaner));
            } else if (cell.scenario() == Scenario.COLD) {
                Spread virtual = measured.spread(cell, VIRTUAL, Quantity.FAILED);
                Spread platform = measured.spread(cell, PLATFORM, Quantity.FAILED);
                targets.add(new Target(
                        "virtual: fails at most 0.5 points more than platform",
                        cell,
                        virtual + "% against " + platform + "%",
                        judge -> judge.apply(virtual.minus(platform), it -> it <= 0.5)));
            }
        }
        return targets;
    }

    private record Ratios(Spread goodput, Spread p99, Spread rss) {
        static Ratios of(Measurements all, Cell cell, Configuration subject, Configuration base) {
            Function<Quantity, Spread> ratio =
                    it -> all.spread(cell, subject, it).over(all.spread(cell, base, it));
            return new Ratios(ratio.apply(Quantity.GOODPUT), ratio.apply(Quantity.P99), ratio.apply(Quantity.RSS));
        }

        Verdict noWorse(Judge judge) {
            return sameGoodput(judge).and(sameP99(judge));
        }

        Verdict sameGoodput(Judge judge) {
            return judge.apply(goodput, it -> it >= 0.95);
        }

        Verdict fasterOrLeaner(Judge judge) {
            Verdict faster = judge.apply(goodput, it -> it >= 1.15).and(sameP99(judge));
            return faster.or(judge.apply(rss, it -> it <= 0.85).and(noWorse(judge)));
        }

        private Verdict sameP99(Judge judge) {
            return judge.apply(p99, it -> it <= 1.05);
        }

        @Override
        public String toString() {
            return "goodput ×%s, p99 ×%s, RSS ×%s".formatted(goodput, p99, rss);
        }
    }
}
