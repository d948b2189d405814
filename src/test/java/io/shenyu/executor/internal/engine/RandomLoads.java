package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.engine.Load.Backend;
import io.shenyu.executor.internal.engine.Load.Batches;
import io.shenyu.executor.internal.engine.Load.Callers;
import io.shenyu.executor.internal.engine.Load.Change;
import io.shenyu.executor.internal.engine.Load.Clients;
import io.shenyu.executor.internal.engine.Load.Healthy;
import io.shenyu.executor.internal.engine.Load.Kind;
import io.shenyu.executor.internal.engine.Load.Shape;
import io.shenyu.executor.internal.engine.Load.Stall;
import io.shenyu.executor.internal.engine.Load.Steady;
import io.shenyu.executor.internal.engine.Load.Waves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Makes up a load from a seed. */
final class RandomLoads {
    private static final List<Shape> SHAPES = List.of(Shape.values());
    private static final List<Double> TIMEOUTS = List.of(100.0, 250.0, 500.0, 1_000.0, 2_000.0, 3_000.0);

    /** A load of more calls is drawn again, with the same number of slots. */
    private static final int MOST_CALLS = 200_000;

    private final SplittableRandom random;

    /** Whether callers have used up much of each timeout, so that these spread widely. */
    private final boolean inherited;

    private RandomLoads(long seed) {
        random = new SplittableRandom(seed);
        inherited = seed % 3 == 2;
    }

    static Load of(long seed) {
        return new RandomLoads(seed).load();
    }

    private Load load() {
        int slots = (int) between(1, 1_001);
        while (true) {
            List<Kind> kinds = kinds();
            double longest = kinds.stream().mapToDouble(Kind::timeout).max().orElseThrow();
            double slotTime = kinds.stream().mapToDouble(this::slotTime).sum();
            double gap = slotTime / slots / between(0.5, 10);
            double duration = Math.max(30 * longest, 3_000 * slotTime / slots);
            if (duration / gap <= MOST_CALLS) {
                int places = random.nextInt(3) == 0 ? 2 * slots : (int) Math.ceil(slots * between(0.25, 200));
                Callers callers = callers(gap, slotTime, longest);
                return new Load(slots, places, callers, kinds, backend(longest, duration), duration);
            }
        }
    }

    private List<Kind> kinds() {
        List<Double> timeouts = new ArrayList<>(TIMEOUTS);
        double[] weights =
                random.doubles(Math.max(1, random.nextInt(4)), 0.05, 1).toArray();
        double total = Arrays.stream(weights).sum();
        boolean keyed = random.nextInt(8) == 0;
        List<Kind> kinds = new ArrayList<>();
        for (double weight : weights) {
            double timeout = timeouts.remove(random.nextInt(timeouts.size()));
            double jitter = random.nextInt(5) == 0 ? random.nextDouble(0.3) : 0;
            Shape shape = SHAPES.get(random.nextInt(SHAPES.size()));
            double typical = timeout * between(0.02, 0.8);
            int keys = keyed ? (int) between(1, random.nextBoolean() ? 4 : 10_000) : 0;
            boolean stubborn = random.nextInt(5) == 0;
            if (inherited) {
                jitter = random.nextDouble(0.3, 0.95);
            }
            kinds.add(new Kind(
                    weight / total,
                    timeout,
                    jitter,
                    shape,
                    typical,
                    stubborn,
                    keys,
                    inherited && random.nextBoolean()));
        }
        return kinds;
    }

    /** Returns what this kind adds to the time for which an average call holds a slot, if it starts at once. */
    private double slotTime(Kind kind) {
        double sum = 0;
        for (int i = 0; i < 200; i++) {
            sum += Math.min(kind.length(random), LoadSimulation.longestHold(kind, kind.timeout()));
        }
        return kind.share() * sum / 200;
    }

    private Callers callers(double gap, double slotTime, double timeout) {
        double period = timeout * between(0.5, 10);
        double part = random.nextDouble(0.1, 0.7);
        double pause = slotTime * between(0.2, 30);
        return switch (random.nextInt(6)) {
            case 0 -> new Waves(gap, period, part);
            case 1 -> new Batches((int) Math.ceil(part * period / gap), period);
            case 2, 3 -> new Clients((int) Math.ceil((slotTime + pause) / gap), pause);
            default -> new Steady(gap);
        };
    }

    private Backend backend(double timeout, double duration) {
        double from = duration * random.nextDouble(0.1, 0.5);
        double length = timeout * between(0.3, 10);
        return switch (random.nextInt(8)) {
            case 0 -> new Stall(0, length / 3);
            case 1 -> new Stall(from, from + length);
            case 2 -> new Change(from, from + length, 1_000);
            case 3 -> new Change(from, from + length, between(2, 10));
            case 4 -> new Change(from, duration, between(0.2, 5));
            default -> new Healthy();
        };
    }

    /** Each order of magnitude is as likely as the next. */
    private double between(double least, double most) {
        return least * Math.pow(most / least, random.nextDouble());
    }
}
