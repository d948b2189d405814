package io.shenyu.executor.internal.engine;

import io.shenyu.executor.TaskEvent.Outcome;
import io.shenyu.executor.internal.engine.Load.Change;
import io.shenyu.executor.internal.engine.Load.Healthy;
import io.shenyu.executor.internal.engine.Load.Kind;
import io.shenyu.executor.internal.engine.Load.Shape;
import io.shenyu.executor.internal.engine.Load.Steady;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Prints the figures of docs/overload.md. Its arguments are the first seed and the number of random loads. */
public final class SheddingReport {
    /** With fewer successes, a single call is more than one percent. */
    private static final int FEWEST_TO_COMPARE = 100;

    private static final int PLACES = 128;

    /** What a backend's calls take at first and after a change, and their timeout. */
    enum Scenario {
        FIXED(Shape.FIXED, 100, 100, 250),
        VARIED(Shape.UNIFORM, 100, 100, 250),
        SLOWER(Shape.FIXED, 100, 200, 250),
        VARIED_SLOWER(Shape.UNIFORM, 100, 200, 400),
        FASTER(Shape.FIXED, 200, 100, 250),
        AFTER_OUTAGE(Shape.FIXED, 100, 100, 250);

        private final Shape shape;
        private final double before;
        private final double after;
        private final double timeout;

        Scenario(Shape shape, double before, double after, double timeout) {
            this.shape = shape;
            this.before = before;
            this.after = after;
            this.timeout = timeout;
        }

        /**
         * Returns the part of the capacity that finishes in time. It counts for the length of ten calls, from two timeouts
         * after the change. A small domain is run many times.
         */
        double partOfCapacity(int slots, int overload, boolean shed, long firstSeed) {
            int runs = Math.max(1, 256 / slots);
            int[] successes = {0};
            for (int run = 0; run < runs; run++) {
                double change = Math.max(2_000, 100 * before / slots) + 7 * run;
                Change backend = this == AFTER_OUTAGE
                        ? new Change(change - 1_000, change, 1_000)
                        : new Change(change, Double.MAX_VALUE, after / before);
                double from = change + 2 * timeout;
                double to = from + 10 * after;
                var callers = new Steady(Math.min(before, after) / slots / overload);
                var kinds = List.of(new Kind(timeout, shape, before));
                var load = new Load(slots, Math.max(PLACES, 2 * slots), callers, kinds, backend, to);
                LoadSimulation.run(load, shed, firstSeed + run, (kind, outcome, time) -> {
                    successes[0] += outcome == Outcome.SUCCEEDED && time >= from && time < to ? 1 : 0;
                });
            }
            return successes[0] / (10.0 * slots * runs);
        }
    }

    /** The timeouts of calls that take 100 ms on average. */
    enum Mix {
        MOSTLY_250_SOME_350,
        HALF_250_HALF_1000,
        FROM_150_TO_300,
        FROM_200_TO_1000;

        /** Returns a load of three times what the slots can run. */
        Load load(Shape shape, int slots) {
            List<Kind> kinds = switch (this) {
                case MOSTLY_250_SOME_350 -> List.of(kind(0.85, 250, 0, shape), kind(0.15, 350, 0, shape));
                case HALF_250_HALF_1000 -> List.of(kind(0.5, 250, 0, shape), kind(0.5, 1_000, 0, shape));
                case FROM_150_TO_300 -> List.of(kind(1, 300, 0.5, shape));
                case FROM_200_TO_1000 -> List.of(kind(1, 1_000, 0.8, shape));
            };
            return new Load(slots, 2 * slots, new Steady(100.0 / slots / 3), kinds, new Healthy(), 20_000);
        }

        static double partOfCapacity(Load load, int[] successes) {
            return Arrays.stream(successes).sum() * 100 / (load.duration() * load.slots());
        }

        private static Kind kind(double share, double timeout, double jitter, Shape shape) {
            return new Kind(share, timeout, jitter, shape, 100, false, 0);
        }
    }

    /** The successes with shedding in one random load, as a part of those under FIFO. */
    record Comparison(long seed, double worstKind, double allKinds) {
        static Comparison of(long seed) {
            Load load = RandomLoads.of(seed);
            int[] fifo = LoadSimulation.successes(load, false, seed);
            int[] shedding = LoadSimulation.successes(load, true, seed);
            double worst = IntStream.range(0, fifo.length)
                    .filter(kind -> fifo[kind] >= FEWEST_TO_COMPARE)
                    .mapToDouble(kind -> (double) shedding[kind] / fifo[kind])
                    .min()
                    .orElse(1);
            double all =
                    (Arrays.stream(shedding).sum() + 1.0) / (Arrays.stream(fifo).sum() + 1.0);
            return new Comparison(seed, worst, all);
        }
    }

    private SheddingReport() {}

    public static void main(String[] arguments) {
        long firstSeed = Long.parseLong(arguments[0]);
        printOverloads(firstSeed);
        printMixes(firstSeed);
        List<Comparison> loads = LongStream.range(firstSeed, firstSeed + Integer.parseInt(arguments[1]))
                .mapToObj(Comparison::of)
                .toList();
        for (Comparison load : loads) {
            if (load.worstKind() < 0.98) {
                System.out.printf("%.3f with seed %d: %s%n", load.worstKind(), load.seed, RandomLoads.of(load.seed));
            }
        }
        System.out.printf(
                "Of %d loads, %d have a kind under 98%% of FIFO and %d under 90%%; %d gain a tenth, and %d double%n",
                loads.size(),
                loads.stream().filter(load -> load.worstKind() < 0.98).count(),
                loads.stream().filter(load -> load.worstKind() < 0.9).count(),
                loads.stream().filter(load -> load.allKinds() >= 1.1).count(),
                loads.stream().filter(load -> load.allKinds() >= 2).count());
    }

    private static void printOverloads(long seed) {
        System.out.println("Percent of capacity at 3 / 10 times overload: FIFO with 64 slots, then shedding by slots");
        for (Scenario scenario : Scenario.values()) {
            System.out.print("| " + scenario + cell(scenario, 64, false, seed));
            for (int slots : new int[] {1, 4, 16, 64, 1_000}) {
                System.out.print(cell(scenario, slots, true, seed));
            }
            System.out.println(" |");
        }
    }

    private static void printMixes(long seed) {
        System.out.println("Percent of capacity at 3 times overload, FIFO / shedding: fixed lengths, then varied ones");
        for (Mix mix : Mix.values()) {
            System.out.print("| " + mix);
            for (Shape shape : List.of(Shape.FIXED, Shape.UNIFORM)) {
                Load load = mix.load(shape, 64);
                System.out.printf(
                        " | %.0f / %.0f",
                        100 * Mix.partOfCapacity(load, LoadSimulation.successes(load, false, seed)),
                        100 * Mix.partOfCapacity(load, LoadSimulation.successes(load, true, seed)));
            }
            System.out.println(" |");
        }
    }

    private static String cell(Scenario scenario, int slots, boolean shed, long seed) {
        return " | %.0f / %.0f"
                .formatted(
                        100 * scenario.partOfCapacity(slots, 3, shed, seed),
                        100 * scenario.partOfCapacity(slots, 10, shed, seed));
    }
}
